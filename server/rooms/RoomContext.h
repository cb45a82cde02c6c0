#pragma once

#include "Random.h"
#include "RoomOutput.h"
#include "Work.h"
#include "wire/Deadlines.h"
#include "wire/TokenBucket.h"

#include <muster/RoomLogic.h>

namespace muster {

/// Is given a sentence when a room's logic throws.
using FailureSink = std::function<void(const QString &)>;

/// What all the rooms of a server share.
struct RoomContext {
    RoomOutput &output;
    const Instant &now;
    Random random;
    FailureSink reportFailure;
    Rate seatRate; ///< The bytes that one seat may cause the other members.
    TurnWork turn;
    RoomModes modes;
    Deadlines<RoomId> ticks;
    bool draining = false; ///< No new rooms or matches.
};

} // namespace muster
