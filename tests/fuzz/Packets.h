#pragma once

#include "wire/Codec.h"
#include "wire/ConnectionPackets.h"
#include "wire/ListPackets.h"
#include "wire/RoomEvents.h"
#include "wire/RoomRequests.h"

namespace muster::fuzz {

/// Calls `handle` with the decoded packet, whoever sends its type.
wire::Dispatch dispatchAny(const wire::Frame &frame, auto &&handle)
{
    using namespace wire;
    using Other = std::variant<Welcome, Hello, HelloAck, Ping, Pong, Ack, Goodbye, Watch, Notice, Error,
                               RosterSnapshot, ListCut, RoomList, RosterUpdate, RoomsUpdate>;
    Dispatch result = dispatch<RoomRequest>(frame, handle);
    if (result == Dispatch::UnknownType)
        result = dispatch<RoomEvent>(frame, handle);
    return result == Dispatch::UnknownType ? dispatch<Other>(frame, handle) : result;
}

/// Whether the packet is of a known type, and encodes to exactly these bytes.
bool isWellFormed(const wire::Frame &frame);

} // namespace muster::fuzz
