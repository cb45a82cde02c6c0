#pragma once

#include "CoreParts.h"
#include "store/StoredState.h"

namespace muster {

/// Makes a core that has had no connection yet go on from `stored`, and commit each turn to `store`. Its
/// modes must be set, and it must have joined its cluster.
void restore(CoreParts &parts, StoredState stored, Store &store);

} // namespace muster
