#include "wire/ReplayLog.h"

#include "wire/Fields.h"

namespace muster::wire {

bool ReplayLog::acknowledge(quint64 count)
{
    if (count > m_everSent)
        return false;
    dropUpTo(count);
    return true;
}

void ReplayLog::resumeFrom(quint64 count)
{
    Q_ASSERT(canResumeFrom(count));
    dropUpTo(count);
    m_sent = m_acknowledged;
}

ReplayLog::Position ReplayLog::after(Position position) const
{
    return {position.count + 1, position.offset + frameAt(m_bytes.data() + position.offset).bytes.size()};
}

void ReplayLog::dropUpTo(quint64 count)
{
    // Most counts cover all that was sent, which spares a walk through memory that has gone cold.
    if (count >= m_sent.count)
        m_acknowledged = m_sent;
    while (m_acknowledged.count < count)
        m_acknowledged = after(m_acknowledged);
    if (m_sent.count < m_acknowledged.count)
        m_sent = m_acknowledged;

    // Moving the rest only once it is the smaller half keeps the cost for each byte constant.
    const qsizetype dropped = m_acknowledged.offset;
    if (dropped < unacknowledgedBytes())
        return;
    m_bytes.erase(m_bytes.begin(), m_bytes.begin() + dropped);
    for (Position *position : {&m_acknowledged, &m_sent, &m_end})
        position->offset -= dropped;

    // A busy session keeps room for one round of acknowledgements; an idle one keeps nothing.
    constexpr std::size_t BusyCapacity = 64 * 1024;
    if (m_bytes.empty() || m_bytes.capacity() > qMax(BusyCapacity, 4 * m_bytes.size()))
        m_bytes.shrink_to_fit();
}

} // namespace muster::wire
