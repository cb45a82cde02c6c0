#pragma once

#include "text/Text.h"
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
    return {seatCount(options.seats),
            flags,
            options.name.toStdString(),
            options.mode.toStdString(),
            options.password.toStdString(),
            options.data,
            options.spectate};
}

inline RoomInfo infoOf(const RoomEntry &room)
{
    return {.id = quint32(room.id),
            .name = toQString(room.name),
            .mode = toQString(room.mode),
            .players = room.players,
            .seats = room.seats,
            .isPrivate = room.flags.testFlag(RoomFlag::Private),
            .lateJoin = room.flags.testFlag(RoomFlag::LateJoin),
            .hasPassword = room.flags.testFlag(RoomFlag::HasPassword),
            .playing = room.flags.testFlag(RoomFlag::Playing)};
}

/// Completes a room's entry with what only its members know.
inline RoomInfo infoOf(const RoomEntry &room, const std::string &code, const MatchChanged &match)
{
    RoomInfo info = infoOf(room);
    info.code = toQString(code);
    info.revision = match.revision;
    info.match = match.match;
    info.seed = match.seed;
    return info;
}

inline MemberInfo infoOf(const MemberChanged &member)
{
    return {.id = quint64(member.member),
            .name = toQString(member.name),
            .seat = member.seat,
            .host = member.flags.testFlag(MemberFlag::Host),
            .ready = member.flags.testFlag(MemberFlag::Ready),
            .away = member.flags.testFlag(MemberFlag::Away)};
}

} // namespace muster::wire
