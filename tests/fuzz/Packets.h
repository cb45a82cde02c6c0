#pragma once

#include "wire/AnyPacket.h"
#include "wire/Codec.h"

namespace muster::fuzz {

/// Whether the packet is of a known type, and encodes to exactly these bytes.
bool isWellFormed(const wire::Frame &frame);

} // namespace muster::fuzz
