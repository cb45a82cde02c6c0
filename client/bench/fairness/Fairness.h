#pragma once

#include "measure/Report.h"

namespace muster::bench {

/// For each kind of request, a room's members send the most costly burst that the default limits allow,
/// while a bystander times its pings.
void runFairness(const Options &options, Report &report);

} // namespace muster::bench
