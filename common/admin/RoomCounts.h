#pragma once

#include "admin/Update.h"

#include <algorithm>

namespace muster::admin {

inline qint64 spectatorsIn(const RoomRow &room)
{
    return std::ranges::count(room.members, SpectatorSeat, &MemberRow::seat);
}

inline qint64 playersIn(const RoomRow &room)
{
    return room.members.size() - spectatorsIn(room);
}

} // namespace muster::admin
