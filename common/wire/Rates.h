#pragma once

#include "util/TokenBucket.h"

namespace muster::wire {

/// What HelloAck's maxRate allows.
inline Rate packetRate(quint32 perSecond)
{
    return {double(perSecond), 10s};
}

/// What HelloAck's maxBandwidth allows.
inline Rate byteRate(quint32 perSecond)
{
    return {double(perSecond), 2s};
}

} // namespace muster::wire
