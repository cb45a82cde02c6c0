#pragma once

#include "view/RoomView.h"
#include "view/WatchedList.h"
#include "wire/Codec.h"
#include "wire/ConnectionPackets.h"

namespace muster::sdk {

/// What a session sees of the server: the roster, the room list and its own room.
class View
{
public:
    /// Changes are announced through `client`'s signals.
    explicit View(Client &client);

    RosterModel *roster() { return &m_rosterModel; }
    RoomListModel *rooms() { return &m_roomsModel; }
    RoomView &room() { return m_room; }

    void startSession(quint64 self);
    void endSession(CloseReason reason);
    void watch(WatchFlags lists);

    wire::Dispatch take(const wire::Frame &frame);

private:
    void handle(const wire::RosterUpdate &update) { m_roster.take(update); }
    void handle(const wire::RoomsUpdate &update) { m_rooms.take(update); }
    void handle(const wire::Notice &notice);

    Client &m_client;
    RosterModel m_rosterModel;
    RoomListModel m_roomsModel;
    WatchedList<PlayerInfo> m_roster;
    WatchedList<RoomInfo> m_rooms;
    RoomView m_room;
};

} // namespace muster::sdk
