#pragma once

#include "wire/TokenBucket.h"

namespace muster::wire {

/// What HelloAck's maxRate allows.
inline Rate packetRate(std::uint32_t perSecond)
{
    return {double(perSecond), 10s};
}

/// What HelloAck's maxBandwidth allows.
inline Rate byteRate(std::uint32_t perSecond)
{
    return {double(perSecond), 2s};
}

} // namespace muster::wire
