#pragma once

#include "wire/Time.h"

#include <QtGlobal>

#include <optional>

namespace muster {

/// The server's pings on one link: which answers it asked for, and how long the latest took.
class Heartbeat
{
public:
    /// The stamp for a Ping sent now.
    quint64 ping(Instant now)
    {
        m_lastPingAt = now;
        return ++m_asked;
    }

    /// Whether this Pong was asked for.
    bool pong(quint64 stamp, Instant now)
    {
        if (stamp <= m_answered || stamp > m_asked)
            return false;
        m_answered = stamp;
        if (stamp == m_asked)
            m_roundTrip = now - m_lastPingAt;
        return true;
    }

    Instant lastPingAt() const { return m_lastPingAt; }
    std::optional<Duration> roundTrip() const
    {
        return m_roundTrip < 0s ? std::nullopt : std::optional(m_roundTrip);
    }

private:
    Instant m_lastPingAt;
    quint64 m_asked = 0;
    quint64 m_answered = 0;
    Duration m_roundTrip = -1s;
};

} // namespace muster
