#pragma once

#include "Events.h"
#include "RoomReplica.h"

namespace muster::sdk {

/// What a session sees of the server: the roster, the room list and its own room.
class Replica
{
public:
    explicit Replica(Game &game) : m_game(game), m_room(game) {}

    /// Takes each of the Protocol's events, before the game hears it. False for a malformed packet.
    [[nodiscard]] bool take(const Event &event);

    bool inRoom() const { return m_room.isEntered(); }
    const KnownRoom &room() const { return m_room.known(); }

private:
    void watch(WatchedLists lists);
    void handle(const wire::RosterUpdate &update);
    void handle(const wire::RoomsUpdate &update);
    void handle(const wire::StateUpdate &update) { m_room.handle(update); }
    void handle(const wire::Notice &notice) { m_game.noticeReceived(notice.text); }
    void handle(const wire::DrainNotice &notice) { m_game.serverDraining(notice.mostMsLeft); }

    Game &m_game;
    ListReplica<wire::RosterEntry> m_roster;
    ListReplica<wire::RoomEntry> m_rooms;
    RoomReplica m_room;
};

} // namespace muster::sdk
