#pragma once

#include "util/Time.h"

#include <QtGlobal>

#include <map>
#include <span>
#include <vector>

namespace muster::bench {

/// An epoll loop that its owner turns by hand. It writes each stream at most once a turn.
class Loop
{
public:
    /// Must live for as long as the loop is turned.
    class Handler
    {
    public:
        virtual ~Handler() = default;
        virtual void readInto(std::span<char> buffer) = 0;
        virtual void flush() = 0;
        virtual void wake(Instant /*now*/) {}
    };

    Loop();
    ~Loop();
    Q_DISABLE_COPY_MOVE(Loop)

    /// Until the descriptor is closed.
    void watch(int descriptor, Handler &handler);
    void flushWhenWritable(int descriptor, Handler &handler, bool wanted);
    void flushBeforeWaiting(Handler &handler) { m_unflushed.push_back(&handler); }
    void wakeAt(Instant due, Handler &handler) { m_alarms.emplace_hint(m_alarms.end(), due, &handler); }

    /// Flushes, waits until something happens or `deadline` passes, and handles what happened.
    void turn(Instant deadline);

private:
    void flushAll();
    void handleEvents(Duration wait);
    void ringAlarms();

    int m_epoll;
    std::vector<char> m_buffer;
    std::vector<Handler *> m_unflushed;
    std::multimap<Instant, Handler *> m_alarms;
};

} // namespace muster::bench
