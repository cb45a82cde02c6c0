#pragma once

#include "Guest.h"
#include "Properties.h"
#include "wire/RoomRequests.h"

namespace muster {

struct Member : Guest {
    Member(const Guest &guest, quint16 seat) : Guest(guest), seat(seat) {}

    bool isPlayer() const { return seat != SpectatorSeat; }

    quint16 seat;
    bool ready = false;
    bool away = false;
    Properties properties{wire::MaxMemberPropertyBytes};
};

} // namespace muster
