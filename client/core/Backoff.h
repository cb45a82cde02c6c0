#pragma once

#include "wire/Time.h"

#include <algorithm>
#include <random>

namespace muster::sdk {

/// Doubling waits between attempts, each shortened by up to half so that clients do not return together.
class Backoff
{
public:
    explicit Backoff(std::uint32_t seed) : m_random(seed) {}

    Duration next(Duration longest)
    {
        const Duration wait = std::min(m_wait, std::max(longest, First));
        m_wait = 2 * wait;
        return wait - wait * int(m_random() % 500) / 1000;
    }

    void reset() { m_wait = First; }

private:
    static constexpr Duration First = 100ms;

    std::minstd_rand m_random;
    Duration m_wait = First;
};

} // namespace muster::sdk
