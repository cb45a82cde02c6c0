#pragma once

#include "BanList.h"
#include "ConnectionManager.h"
#include "Delivery.h"
#include "Lateness.h"
#include "RoomManager.h"
#include "Scheduler.h"
#include "SessionManager.h"
#include "Tap.h"
#include "Tickets.h"
#include "admin/Event.h"
#include "lists/Lists.h"
#include "wire/Rates.h"

#include <QMap>

namespace muster {

using EventSink = std::function<void(admin::Event)>;

/// Everything a server knows. Door, PacketHandler, Lifecycle and Operator are the rules that change it.
struct CoreState {
    CoreState(const Limits &limits, Random random, EventSink report, TicketCheck checkTicket)
        : limits(limits), random(std::move(random)), report(std::move(report)),
          checkTicket(std::move(checkTicket))
    {
    }
    Q_DISABLE_COPY_MOVE(CoreState)

    Tap *tapOf(SessionId id)
    {
        const auto found = taps.find(id);
        return found == taps.end() ? nullptr : &found->second;
    }

    const Limits limits;
    const Random random;
    const EventSink report;
    const TicketCheck checkTicket; ///< If set, every new session needs a ticket.
    Instant now;
    Lateness lateness;
    bool measuringRoundTrips = false; ///< Ping sessions that are not silent, too.
    std::shared_ptr<const BanList> bans = std::make_shared<BanList>(); ///< Replaced whole, never changed.
    std::map<SessionId, Tap> taps;
    QHash<QString, SessionId> logins; ///< By their tickets' subjects.
    admin::Totals totals;
    QMap<CloseReason, qint64> closes;

    std::unique_ptr<Neighbours> neighbours = std::make_unique<Neighbours>(); ///< Outlives the links.
    ConnectionManager connections{limits, totals};
    SessionManager sessions;
    Lists lists;
    Delivery delivery{limits, sessions, lists, neighbours};
    RoomManager rooms{
        delivery, now, [this] { return random(); },
        [this](const QString &text) { report({.kind = admin::Event::Kind::RoomFailed, .detail = text}); },
        wire::byteRate(quint32(limits.maxBandwidth))};
    Scheduler scheduler{rooms.turn(), now};
};

} // namespace muster
