#pragma once

#include "Transports.h"

#include <QThread>

#include <mutex>

namespace muster::test {

/// Two players on a thread of their own, passing a message there and back 200 times a second.
class HealthyRoom : public QThread
{
public:
    explicit HealthyRoom(quint16 port) : m_port(port) { start(); }
    ~HealthyRoom() override
    {
        requestInterruption();
        wait();
    }

    /// The round trips since the last call, sorted. Waits for one more; empty if the room has broken down.
    std::vector<Duration> takeRoundTrips()
    {
        for (const int before = m_count; m_count == before;) {
            if (wait(1))
                return {};
        }
        const std::scoped_lock lock(m_mutex);
        std::ranges::sort(m_roundTrips);
        return std::exchange(m_roundTrips, {});
    }

private:
    void run() override
    {
        Peer host(m_port);
        Peer guest(m_port);
        shareRoom(host, guest);
        for (; !isInterruptionRequested(); msleep(5)) {
            const Instant start = Clock::now();
            if (!pass(host, guest) || !pass(guest, host))
                return;
            const std::scoped_lock lock(m_mutex);
            m_roundTrips.push_back(Clock::now() - start);
            ++m_count;
        }
    }

    static bool pass(Peer &from, Peer &to)
    {
        from.sendBytes(bytesOf(wire::Ack{from.inbox.counted()}) + bytesOf(wire::Send{}));
        while (!to.inbox.has<wire::Message>() && to.socket.waitForReadyRead()) {
        }
        const bool arrived = to.inbox.has<wire::Message>();
        to.inbox.clear();
        return arrived;
    }

    quint16 m_port;
    std::mutex m_mutex;
    std::vector<Duration> m_roundTrips;
    std::atomic<int> m_count = 0;
};

} // namespace muster::test
