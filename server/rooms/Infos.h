#pragma once

#include <muster/Rooms.h>

#include <QList>

// A room as its logic sees it, which is as its members do.

namespace muster {

class Room;
struct Member;

RoomInfo infoOf(const Room &room);
MemberInfo infoOf(const Room &room, const Member &member);

/// Players by seat, then spectators.
QList<MemberInfo> membersOf(const Room &room);

} // namespace muster
