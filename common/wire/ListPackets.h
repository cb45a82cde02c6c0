#pragma once

#include "wire/Fields.h"
#include "wire/Ids.h"

namespace muster::wire {

/// The most entries in a list for a plain session, which keeps its packet under 1,024 bytes.
inline constexpr Size PlainListLimit = 127;

struct RosterSnapshot {
    static constexpr PacketType type{0x0002};
    static constexpr auto packetName = "RosterSnapshot";
    std::vector<SessionId> sessions;
    static void fields(auto &self, auto &visit) { visit("sessions", self.sessions); }
};

struct ListCut {
    static constexpr PacketType type{0x0003};
    static constexpr auto packetName = "ListCut";
    PacketType list{};
    static void fields(auto &self, auto &visit) { visit("list", self.list); }
};

struct PlainRoomEntry {
    RoomId id{};
    std::uint16_t players = 0;
    std::uint16_t seats = 0;
    static void fields(auto &self, auto &visit)
    {
        visit("id", self.id);
        visit("players", self.players);
        visit("seats", self.seats);
    }
    bool operator==(const PlainRoomEntry &) const = default;
};

struct RoomList {
    static constexpr PacketType type{0x0107};
    static constexpr auto packetName = "RoomList";
    std::vector<PlainRoomEntry> rooms;
    static void fields(auto &self, auto &visit) { visit("rooms", self.rooms); }
};

enum class PartFlag : std::uint8_t {
    Reset = 1, ///< Drop what you hold first.
    More = 2,  ///< More parts follow; apply them together.
};
using PartFlags = Flags<PartFlag>;

struct RosterEntry {
    SessionId id{};
    bool away = false;
    std::string name;
    static void fields(auto &self, auto &visit)
    {
        visit("id", self.id);
        visit("away", self.away);
        visit("name", self.name);
    }
    bool operator==(const RosterEntry &) const = default;
};

struct RosterUpdate {
    static constexpr PacketType type{0x0020};
    static constexpr auto packetName = "RosterUpdate";
    PartFlags part;
    std::vector<RosterEntry> changed;
    std::vector<SessionId> gone;
    static void fields(auto &self, auto &visit)
    {
        visit("part", self.part);
        visit("changed", self.changed);
        visit("gone", self.gone);
    }
};

struct RoomEntry {
    RoomId id{};
    std::uint16_t players = 0;
    std::uint16_t seats = 0;
    RoomFlags flags;
    std::string name;
    std::string mode;
    static void fields(auto &self, auto &visit)
    {
        visit("id", self.id);
        visit("players", self.players);
        visit("seats", self.seats);
        visit("flags", self.flags);
        visit("name", self.name);
        visit("mode", self.mode);
    }
    bool operator==(const RoomEntry &) const = default;
};

struct RoomsUpdate {
    static constexpr PacketType type{0x0021};
    static constexpr auto packetName = "RoomsUpdate";
    PartFlags part;
    std::vector<RoomEntry> changed;
    std::vector<RoomId> gone;
    static void fields(auto &self, auto &visit)
    {
        visit("part", self.part);
        visit("changed", self.changed);
        visit("gone", self.gone);
    }
};

struct StateEntry {
    std::string id; ///< The key.
    Bytes value;
    static void fields(auto &self, auto &visit)
    {
        visit("key", self.id);
        visit("value", self.value);
    }
};

/// A room's shared state, as far as one member may see it: one more watched list.
struct StateUpdate {
    static constexpr PacketType type{0x0022};
    static constexpr auto packetName = "StateUpdate";
    PartFlags part;
    RoomId room{};
    std::uint64_t serverMs = 0;
    std::vector<StateEntry> changed;
    std::vector<std::string> gone;
    static void fields(auto &self, auto &visit)
    {
        visit("part", self.part);
        visit("room", self.room);
        visit("serverMs", self.serverMs);
        visit("changed", self.changed);
        visit("gone", self.gone);
    }
};

} // namespace muster::wire
