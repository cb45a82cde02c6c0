#pragma once

#include "admin/Status.h"
#include "wire/Time.h"

#include <algorithm>
#include <numeric>

namespace muster {

/// Sums up how long the loop's turns take.
class LoopTimer
{
public:
    void add(Instant start, Instant end)
    {
        const Duration took = end - start;
        ++m_turns[std::ranges::lower_bound(Limits, took / 1us) - Limits.begin()];
        m_busy += took;
        if (end >= m_secondEndsAt) {
            m_longestBefore = end < m_secondEndsAt + 1s ? m_longest : 0s;
            m_longest = 0s;
            m_secondEndsAt = end + 1s;
        }
        m_longest = std::max(m_longest, took);
    }

    admin::LoopTime summary(Instant now) const
    {
        QList<qint64> within(std::ssize(m_turns));
        std::partial_sum(m_turns.begin(), m_turns.end(), within.begin());
        const qint64 turns = within.takeLast();
        const Duration longest = now < m_secondEndsAt        ? std::max(m_longest, m_longestBefore)
                                 : now < m_secondEndsAt + 1s ? m_longest
                                                             : 0s;
        return {turns, m_busy / 1us, longest / 1us, within};
    }

private:
    static constexpr auto &Limits = admin::LoopTime::BucketLimitsUs;

    std::array<qint64, Limits.size() + 1> m_turns{};
    Duration m_busy{};
    Duration m_longest{};
    Duration m_longestBefore{};
    Instant m_secondEndsAt;
};

} // namespace muster
