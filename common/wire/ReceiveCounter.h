#pragma once

#include "wire/Bytes.h"
#include "wire/Time.h"

namespace muster::wire {

/// Counts the counted packets one side has received, and knows when it owes an Ack.
class ReceiveCounter
{
public:
    void count(Size packetSize, Instant now)
    {
        ++m_total;
        m_unacknowledgedBytes += packetSize;
        const bool enough = m_total - m_acknowledged >= AckPackets || m_unacknowledgedBytes >= AckBytes;
        m_ackDue = std::min(m_ackDue, enough ? now : now + AckDelay);
    }

    void restartAfter(std::uint64_t count)
    {
        m_total = count;
        acknowledge();
    }

    std::uint64_t total() const { return m_total; }

    /// Never while nothing is owed.
    Instant ackDue() const { return m_ackDue; }

    /// The count for an Ack, Hello or HelloAck that is about to be sent.
    std::uint64_t acknowledge()
    {
        m_unacknowledgedBytes = 0;
        m_ackDue = Never;
        return m_acknowledged = m_total;
    }

private:
    static constexpr std::uint64_t AckPackets = 256;
    static constexpr Size AckBytes = 32 * 1024;
    static constexpr Duration AckDelay = 1s;

    std::uint64_t m_total = 0;
    std::uint64_t m_acknowledged = 0;
    Size m_unacknowledgedBytes = 0;
    Instant m_ackDue = Never;
};

} // namespace muster::wire
