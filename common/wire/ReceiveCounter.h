#pragma once

#include "util/Time.h"

#include <QtGlobal>

namespace muster::wire {

/// Counts the counted packets one side has received, and knows when it owes an Ack.
class ReceiveCounter
{
public:
    void count(qsizetype packetSize, Instant now)
    {
        ++m_total;
        m_unacknowledgedBytes += packetSize;
        const bool enough = m_total - m_acknowledged >= AckPackets || m_unacknowledgedBytes >= AckBytes;
        m_ackDue = qMin(m_ackDue, enough ? now : now + AckDelay);
    }

    quint64 total() const { return m_total; }

    /// Never while nothing is owed.
    Instant ackDue() const { return m_ackDue; }

    /// The count for an Ack, Hello or HelloAck that is about to be sent.
    quint64 acknowledge()
    {
        m_unacknowledgedBytes = 0;
        m_ackDue = Never;
        return m_acknowledged = m_total;
    }

private:
    static constexpr quint64 AckPackets = 256;
    static constexpr qsizetype AckBytes = 32 * 1024;
    static constexpr Duration AckDelay = 1s;

    quint64 m_total = 0;
    quint64 m_acknowledged = 0;
    qsizetype m_unacknowledgedBytes = 0;
    Instant m_ackDue = Never;
};

} // namespace muster::wire
