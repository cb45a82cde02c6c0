#pragma once

#include "Member.h"
#include "SharedState.h"

#include <set>
#include <vector>

namespace muster {

/// The part of a room that is plain values, with no callback, pointer or clock.
struct RoomRecord {
    RoomId id{};
    std::string code;
    wire::CreateRoom setup;
    std::vector<Member> members; ///< Longest present first.
    SessionId host{};            ///< 0 while no player is connected.
    SessionId screen{};          ///< A creator who spectates, and is host for as long as it stays.
    SharedState state;
    Properties properties{wire::MaxRoomPropertyBytes};
    quint32 revision = 1;
    quint32 match = 0;
    quint64 seed = 0;
    bool playing = false;
    std::set<SessionId> kickedSessions;
    std::set<std::string> kickedSubjects;
};

} // namespace muster
