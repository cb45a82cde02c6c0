#pragma once

#include "Lifecycle.h"
#include "Peers.h"
#include "Stamps.h"

namespace muster::cluster {

/// What the parts of a cluster node work with.
struct Context {
    CoreParts &parts;
    Peers &peers;
    Stamps &stamps;
    mutable Lifecycle lifecycle{parts};
};

} // namespace muster::cluster
