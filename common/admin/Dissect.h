#pragma once

#include "admin/Trace.h"

namespace muster::admin {

/// Fills `bytes`, `summary` and `parts` from one whole packet of the game protocol, by its definition.
/// Secrets are left out, and so is whatever could not be decoded in a packet that may hold one.
TraceEntry dissect(QByteArrayView packet);

} // namespace muster::admin
