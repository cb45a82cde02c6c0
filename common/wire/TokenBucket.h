#pragma once

#include "wire/Time.h"

#include <algorithm>

namespace muster {

struct Rate {
    double perSecond = 0; ///< 0 is no limit.
    Duration burst{};     ///< How many seconds' worth can be spent at once.

    Duration timeFor(double amount) const
    {
        const std::chrono::duration<double> seconds(perSecond > 0 ? amount / perSecond : 0);
        return std::chrono::duration_cast<Duration>(seconds);
    }
};

/// An allowance that refills at a steady rate, held as the one instant at which it is full again. Starts
/// full.
class TokenBucket
{
public:
    /// Spends `amount` even if it is not there, and says whether it was.
    bool spend(const Rate &rate, double amount, Instant now) { return spend(rate, amount, now, now); }

    /// For what may have happened as early as `since`, and has only now been seen.
    bool spend(const Rate &rate, double amount, Instant since, Instant now)
    {
        m_fullAt = std::max(m_fullAt, since) + rate.timeFor(amount);
        return m_fullAt <= now + rate.burst;
    }

    /// The earliest instant at which `amount` is there: Never if it is more than the burst.
    Instant availableAt(const Rate &rate, double amount) const
    {
        const Duration cost = rate.timeFor(amount);
        return cost > rate.burst ? Never : m_fullAt + cost - rate.burst;
    }

    Instant fullAt() const { return m_fullAt; }

private:
    Instant m_fullAt;
};

} // namespace muster
