#pragma once

#include "Lifecycle.h"
#include "Peers.h"
#include "Stamps.h"

namespace muster::cluster {

/// What the parts of a cluster node work with.
struct Context {
    CoreState &state;
    Lifecycle &lifecycle;
    Peers &peers;
    Stamps &stamps;
};

} // namespace muster::cluster
