#pragma once

#include <chrono>

namespace muster {

using namespace std::chrono_literals;

// Protocol logic is handed an Instant and never reads Clock itself, so that tests can run it in virtual time.
using Clock = std::chrono::steady_clock;
using Instant = Clock::time_point;
using Duration = Clock::duration;

inline constexpr Instant Never = Instant::max();

constexpr std::chrono::milliseconds::rep toMilliseconds(Duration duration)
{
    return std::chrono::duration_cast<std::chrono::milliseconds>(duration).count();
}

} // namespace muster
