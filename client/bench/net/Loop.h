#pragma once

#include "net/Network.h"

#include <map>
#include <vector>

namespace muster::bench {

/// An event loop that its owner turns by hand. What is written in a turn leaves together.
class Loop
{
public:
    class Handler : public Network::Handler
    {
    public:
        virtual void flush() {}
        virtual void wake(Instant /*now*/) {}
    };

    explicit Loop(const Options &options) : m_network(options) {}

    std::unique_ptr<Transport> dial(int player, Handler &handler) { return m_network.dial(player, handler); }
    void flushBeforeWaiting(Handler &handler) { m_unflushed.push_back(&handler); }
    void wakeAt(Instant due, Handler &handler) { m_alarms.emplace_hint(m_alarms.end(), due, &handler); }

    /// Flushes, waits until something happens or `deadline` passes, and handles what happened.
    void turn(Instant deadline);

private:
    void flushAll();
    void ringAlarms();

    Network m_network;
    std::vector<Handler *> m_unflushed;
    std::multimap<Instant, Handler *> m_alarms;
};

} // namespace muster::bench
