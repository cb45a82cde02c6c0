#include "net/Loop.h"

namespace muster::bench {

void Loop::turn(Instant deadline)
{
    flushAll();
    if (!m_alarms.empty())
        deadline = std::min(deadline, m_alarms.begin()->first);
    m_network.wait(std::max(deadline - Clock::now(), Duration::zero()));
    ringAlarms();
}

void Loop::flushAll()
{
    for (Handler *handler : m_unflushed)
        handler->flush();
    m_unflushed.clear();
}

void Loop::ringAlarms()
{
    const Instant now = Clock::now();
    while (!m_alarms.empty() && m_alarms.begin()->first <= now)
        m_alarms.extract(m_alarms.begin()).mapped()->wake(now);
}

} // namespace muster::bench
