#pragma once

#include "wire/Time.h"

#include <QtGlobal>

#include <vector>

namespace muster::bench {

/// Any number of durations in constant memory, each kept to within 1%.
class Histogram
{
public:
    Histogram();

    void add(Duration duration);

    /// The least duration that `share` (0 to 1) of those added do not exceed; 0 if there are none.
    Duration percentile(double share) const;

private:
    std::vector<qint64> m_buckets;
    qint64 m_count = 0;
};

} // namespace muster::bench
