#pragma once

#include "World.h"

namespace muster::simulation {

struct Outcome {
    QString failure; ///< Empty if every invariant held.
    Tally tally;
};

/// Dozens of real clients and `nodes` real server cores: a storm of requests and failing links, a calm in
/// which all must agree, and a departure after which nothing may remain. `traced` logs what everyone sees.
/// With `restarts`, servers keep their state and are killed, and some clients are too.
Outcome simulate(quint64 seed, int nodes, bool traced = false, bool restarts = false);

} // namespace muster::simulation
