#pragma once

#include "admin/Status.h"

#include <prometheus/metric_family.h>

namespace muster::metrics {

/// Every metric. No label holds anything that a client chose, so the number of series is fixed.
std::vector<prometheus::MetricFamily> familiesOf(const admin::Status &status);

} // namespace muster::metrics
