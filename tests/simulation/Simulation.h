#pragma once

#include "World.h"

namespace muster::simulation {

struct Outcome {
    QString failure; ///< Empty if every invariant held.
    Tally tally;
};

/// Dozens of real clients and `nodes` real server cores: a storm of requests and failing links, a calm in
/// which all must agree, and a departure after which nothing may remain. `traced` logs what everyone sees.
Outcome simulate(quint64 seed, int nodes, bool traced = false);

} // namespace muster::simulation
