#include "net/Loop.h"

#include "net/QtNetwork.h"
#include "net/TcpNetwork.h"

namespace muster::bench {

Loop::Loop(const Options &options)
{
    if (options.isPlainTcp())
        m_network = std::make_unique<TcpNetwork>(options.servers);
    else
        m_network = std::make_unique<QtNetwork>(options.servers, options.caFile);
}

void Loop::turn(Instant deadline)
{
    flushAll();
    if (!m_alarms.empty())
        deadline = std::min(deadline, m_alarms.begin()->first);
    m_network->wait(std::max(deadline - Clock::now(), Duration::zero()));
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
