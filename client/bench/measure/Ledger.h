#pragma once

#include <QtGlobal>

#include <set>
#include <vector>

namespace muster::bench {

/// What went wrong with deliveries. Anything but zeros fails a run.
struct Faults {
    qint64 lost = 0;
    qint64 repeated = 0;
    qint64 reordered = 0; ///< Arrived after a later message of the same sender.

    Faults &operator+=(const Faults &other);
    bool operator==(const Faults &) const = default;
};

/// Checks that each message reaches each other member of its sender's room once and in order. Players are
/// numbered from 0 and fill the rooms in turn; the last room may be short.
class Ledger
{
public:
    enum class Arrival { First, Repeat, Stray };

    Ledger(int players, int roomSize);

    /// The new message's sequence number.
    quint32 recordSend(int sender);

    /// Stray, changing nothing, if no such message was sent to `receiver`.
    Arrival recordArrival(int receiver, quint32 sender, quint32 sequence);

    int recipientsOf(int sender) const;
    /// Deliveries of this sender's messages that are still to come.
    qint64 outstandingFrom(int sender) const { return m_senders[sender].outstanding; }
    qint64 outstanding() const { return m_expected - m_delivered; }
    qint64 delivered() const { return m_delivered; }

    /// Counts whatever is outstanding as lost.
    Faults faults() const { return {outstanding(), m_repeated, m_reordered}; }

private:
    struct Sender {
        int firstInRoom = 0;
        quint32 sent = 0;
        qint64 outstanding = 0;
    };

    bool arrivesForTheFirstTime(std::size_t lane, quint32 sequence);

    int m_roomSize;
    std::vector<Sender> m_senders;
    std::vector<quint32> m_next; ///< For each lane: a receiver and a seat in its room.
    std::set<std::pair<std::size_t, quint32>> m_skipped;
    qint64 m_expected = 0;
    qint64 m_delivered = 0;
    qint64 m_repeated = 0;
    qint64 m_reordered = 0;
};

} // namespace muster::bench
