#pragma once

#include "widgets/RowTable.h"

#include <muster/Client.h>

// Tables that follow a Client's models, adding columns, sorting and filtering.

namespace muster::window {

ui::RowTable<PlayerInfo> *makeRosterTable(const Client &client, QObject *parent);
ui::RowTable<RoomInfo> *makeRoomTable(const Client &client, QObject *parent);

/// The members of the client's room, and a row for each free seat, whose id is no member's.
ui::RowTable<MemberInfo> *makeSeatTable(const Client &client, QObject *parent);

/// The name, or `#7` for a player without one.
QString shownName(quint64 id, const QString &name);

} // namespace muster::window
