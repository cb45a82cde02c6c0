#pragma once

#include "ConnectionManager.h"
#include "Delivery.h"
#include "RoomManager.h"
#include "SessionManager.h"
#include "admin/Event.h"
#include "lists/Lists.h"

namespace muster {

using EventSink = std::function<void(admin::Event)>;

/// Everything a server knows. Door, PacketHandler and Lifecycle are the rules that change it.
struct CoreState {
    CoreState(const Limits &limits, Random random, EventSink report)
        : limits(limits), random(std::move(random)), report(std::move(report))
    {
    }
    Q_DISABLE_COPY_MOVE(CoreState)

    const Limits limits;
    const Random random;
    const EventSink report;
    Instant now;
    bool measuringRoundTrips = false; ///< Ping sessions that are not silent, too.

    ConnectionManager connections{limits};
    SessionManager sessions;
    Lists lists;
    Delivery delivery{limits, sessions, lists};
    RoomManager rooms{delivery, [this] { return random(); }};
};

} // namespace muster
