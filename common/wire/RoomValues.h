#pragma once

#include "wire/ListPackets.h"
#include "wire/RoomEvents.h"
#include "wire/RoomRequests.h"

#include <muster/Rooms.h>

// Between packets and the values that games see.

namespace muster::wire {

/// A count out of range stays so, and is refused by the server.
inline quint16 seatCount(int seats)
{
    return quint16(std::clamp(seats, 0, MaxSeats + 1));
}

inline CreateRoom requestFor(const RoomOptions &options)
{
    RoomFlags flags;
    flags.setFlag(RoomFlag::Private, options.isPrivate).setFlag(RoomFlag::LateJoin, options.lateJoin);
    return {seatCount(options.seats), flags, options.name, options.mode, options.password};
}

inline RoomInfo infoOf(const RoomEntry &room)
{
    return {.id = quint32(room.id),
            .name = room.name,
            .mode = room.mode,
            .players = room.players,
            .seats = room.seats,
            .isPrivate = room.flags.testFlag(RoomFlag::Private),
            .lateJoin = room.flags.testFlag(RoomFlag::LateJoin),
            .hasPassword = room.flags.testFlag(RoomFlag::HasPassword),
            .playing = room.flags.testFlag(RoomFlag::Playing)};
}

inline RoomInfo infoOf(const RoomState &room)
{
    RoomInfo info = infoOf(RoomEntry{room.room, 0, room.seats, room.flags, room.name, room.mode});
    info.code = room.code;
    info.revision = room.revision;
    return info;
}

inline MemberInfo infoOf(const MemberChanged &member)
{
    return {.id = quint64(member.member),
            .name = member.name,
            .seat = member.seat,
            .host = member.flags.testFlag(MemberFlag::Host),
            .ready = member.flags.testFlag(MemberFlag::Ready),
            .away = member.flags.testFlag(MemberFlag::Away)};
}

} // namespace muster::wire
