#pragma once

#include "wire/Time.h"

#include <algorithm>

namespace muster {

/// Keeps the server's own delays from counting against its clients. A server that wakes late, as after a
/// pause, has input waiting: it reads for a moment before it times anyone out.
class Lateness
{
public:
    /// Whether the moment is still running, and note() would do nothing.
    bool isCatchingUp(Instant now) const { return now < m_caughtUpAt; }
    Instant caughtUpAt() const { return m_caughtUpAt; }

    /// For each new time. `due` is the earliest deadline, and `before` the time until now.
    void note(Instant now, Instant due, Instant before)
    {
        constexpr Duration Pause = 100ms;
        const Duration late = now - std::min(std::max(due, m_caughtUpAt), now);
        m_readUpTo = late > 0s ? m_wokeAt : now;
        m_wokeAt = now;
        m_unreadSince = late > Pause ? before : Never;
        if (late > 0s)
            m_caughtUpAt = now + std::clamp<Duration>(late, 10ms, 1s);
    }

    /// What was sent before this has been read, so a timeout up to it is a true one.
    Instant readUpTo() const { return m_readUpTo; }

    /// How early the input that is read now may have been sent.
    Instant sentSince(Instant now) const { return std::min(m_unreadSince, now); }

private:
    Instant m_wokeAt;
    Instant m_caughtUpAt;
    Instant m_readUpTo;
    Instant m_unreadSince = Never;
};

} // namespace muster
