#pragma once

#include "wire/Time.h"

#include <algorithm>
#include <cstdint>

namespace muster::sdk {

/// The server's clock, as its Pongs show it.
class ServerClock
{
public:
    void see(std::uint64_t serverMs, Duration roundTrip, Instant now)
    {
        // A sample can be wrong by half its round trip, and by more as two clocks drift apart.
        constexpr int Drift = 5000;
        if (m_serverMs != 0 && roundTrip / 2 > m_error + (now - m_at) / Drift)
            return;
        m_serverMs = std::int64_t(std::min(serverMs, std::uint64_t(1) << 53));
        m_error = roundTrip / 2;
        m_at = now - m_error;
    }

    /// Milliseconds since 1970, or 0 before the first Pong.
    std::int64_t msAt(Instant now) const
    {
        return m_serverMs == 0 ? 0 : m_serverMs + toMilliseconds(now - m_at);
    }

private:
    std::int64_t m_serverMs = 0;
    Instant m_at;
    Duration m_error{};
};

} // namespace muster::sdk
