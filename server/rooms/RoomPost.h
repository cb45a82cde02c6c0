#pragma once

#include "wire/ListPackets.h"
#include "wire/RoomEvents.h"

#include <span>

namespace muster {

/// The one way out of the rooms. An implementation never calls back into them from these functions.
class RoomPost
{
public:
    virtual ~RoomPost() = default;

    virtual void deliver(const wire::RoomEvent &event, std::span<const SessionId> to, SessionId except) = 0;

    /// A public room is new or may have changed.
    virtual void list(const wire::RoomEntry &room) = 0;
    virtual void unlist(RoomId room) = 0;
};

} // namespace muster
