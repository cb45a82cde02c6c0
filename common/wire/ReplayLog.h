#pragma once

#include <QByteArrayView>

#include <vector>

namespace muster::wire {

/// The counted packets one side has produced and the other has not acknowledged, back to back as on the
/// wire, so that the log is also the write buffer. The server and the SDK each keep one for a session.
///
///     acknowledged (dropped) | in flight | unsent
class ReplayLog
{
public:
    /// Takes one whole encoded packet.
    void append(QByteArrayView packet)
    {
        m_bytes.insert(m_bytes.end(), packet.begin(), packet.end());
        ++m_end.count;
        m_end.offset += packet.size();
    }

    /// Views stay valid until the log is next appended to, acknowledged or rewound.
    QByteArrayView unsent() const { return between(m_sent, m_end); }
    QByteArrayView nextUnsent() const { return between(m_sent, hasUnsent() ? after(m_sent) : m_sent); }
    bool hasUnsent() const { return m_sent.count < m_end.count; }
    void markAllSent() { markSentUpTo(m_end); }
    void markNextSent() { markSentUpTo(after(m_sent)); }

    /// Drops the first `count` packets of the session. False, changing nothing, if more than were ever sent.
    /// A count below an earlier one is ignored.
    [[nodiscard]] bool acknowledge(quint64 count);

    /// Whether the log can continue for a peer that holds exactly `count` packets.
    bool canResumeFrom(quint64 count) const { return count >= m_acknowledged.count && count <= m_everSent; }

    /// Makes all packets after the first `count` unsent again. Needs canResumeFrom(count).
    void resumeFrom(quint64 count);

    quint64 appendedCount() const { return m_end.count; }
    quint64 acknowledgedCount() const { return m_acknowledged.count; }
    quint64 packetsInFlight() const { return m_sent.count - m_acknowledged.count; }
    qsizetype bytesInFlight() const { return m_sent.offset - m_acknowledged.offset; }
    qsizetype unacknowledgedBytes() const { return m_end.offset - m_acknowledged.offset; }

private:
    /// A boundary between packets.
    struct Position {
        quint64 count = 0;
        qsizetype offset = 0; ///< Into m_bytes.
    };

    Position after(Position position) const;
    QByteArrayView between(Position from, Position to) const
    {
        return {m_bytes.data() + from.offset, to.offset - from.offset};
    }
    void markSentUpTo(Position position)
    {
        m_sent = position;
        m_everSent = qMax(m_everSent, position.count);
    }
    void dropUpTo(quint64 count);

    std::vector<char> m_bytes;
    Position m_acknowledged;
    Position m_sent;
    Position m_end;
    quint64 m_everSent = 0;
};

} // namespace muster::wire
