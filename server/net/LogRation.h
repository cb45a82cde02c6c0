#pragma once

#include "wire/TokenBucket.h"

namespace muster {

/// For log lines that strangers can cause, who must not be able to fill a disk: 20 at once, then one a
/// second.
class LogRation
{
public:
    /// Whether a line may be written now. One that is refused costs nothing.
    bool take(Instant now)
    {
        constexpr Rate Lines{1, 20s};
        return m_lines.availableAt(Lines, 1) <= now && m_lines.spend(Lines, 1, now);
    }

private:
    TokenBucket m_lines;
};

} // namespace muster
