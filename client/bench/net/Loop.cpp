#include "net/Loop.h"

#include "util/Result.h"

#include <array>

#include <sys/epoll.h>
#include <sys/prctl.h>
#include <unistd.h>

namespace muster::bench {
namespace {

constexpr std::size_t ReadSize = 256 * 1024;
constexpr int EventsInATurn = 256;

[[noreturn]] void failToPoll()
{
    throw Failure{QStringLiteral("Cannot wait on sockets with epoll: %1.").arg(qt_error_string(errno))};
}

} // namespace

Loop::Loop() : m_epoll(epoll_create1(EPOLL_CLOEXEC)), m_buffer(ReadSize)
{
    if (m_epoll < 0)
        failToPoll();
    // The default slack would send each paced message 50 µs late, and count that against the server.
    prctl(PR_SET_TIMERSLACK, 1);
}

Loop::~Loop()
{
    close(m_epoll);
}

void Loop::watch(int descriptor, Handler &handler)
{
    epoll_event event{EPOLLIN, {&handler}};
    if (epoll_ctl(m_epoll, EPOLL_CTL_ADD, descriptor, &event) != 0)
        failToPoll();
}

void Loop::flushWhenWritable(int descriptor, Handler &handler, bool wanted)
{
    epoll_event event{wanted ? EPOLLIN | EPOLLOUT : quint32(EPOLLIN), {&handler}};
    epoll_ctl(m_epoll, EPOLL_CTL_MOD, descriptor, &event);
}

void Loop::turn(Instant deadline)
{
    flushAll();
    if (!m_alarms.empty())
        deadline = std::min(deadline, m_alarms.begin()->first);
    handleEvents(std::max(deadline - Clock::now(), Duration::zero()));
    ringAlarms();
}

void Loop::flushAll()
{
    for (Handler *handler : m_unflushed)
        handler->flush();
    m_unflushed.clear();
}

void Loop::handleEvents(Duration wait)
{
    std::array<epoll_event, EventsInATurn> events;
    const timespec timeout{wait / 1s, wait % 1s / 1ns};
    const int count = epoll_pwait2(m_epoll, events.data(), EventsInATurn, &timeout, nullptr);
    if (count < 0 && errno != EINTR)
        failToPoll();
    for (const epoll_event &event : std::span(events).first(std::max(count, 0))) {
        auto *handler = static_cast<Handler *>(event.data.ptr);
        if (event.events & EPOLLOUT)
            flushBeforeWaiting(*handler);
        if (event.events != EPOLLOUT)
            handler->readInto(m_buffer);
    }
}

void Loop::ringAlarms()
{
    const Instant now = Clock::now();
    while (!m_alarms.empty() && m_alarms.begin()->first <= now)
        m_alarms.extract(m_alarms.begin()).mapped()->wake(now);
}

} // namespace muster::bench
