#pragma once

#include "wire/RoomEvents.h"

#include <variant>

// The Journal's entries about rooms. Instants are in milliseconds since 1970.

namespace muster::saved {

/// What was stored of the room no longer counts: all of it follows.
struct RoomBegun {
    static constexpr wire::PacketType type{0x0201};
    RoomId room{};
    static void fields(auto &self, auto &visit) { visit("room", self.room); }
};

struct RoomEnded {
    static constexpr wire::PacketType type{0x0202};
    RoomId room{};
    static void fields(auto &self, auto &visit) { visit("room", self.room); }
};

struct Room {
    static constexpr wire::PacketType type{0x0203};
    RoomId room{};
    std::string code;
    quint16 seats = 0;
    RoomFlags flags;
    std::string name;
    std::string mode;
    std::string password;
    SessionId host{};
    SessionId screen{};
    quint32 revision = 0;
    quint32 match = 0;
    quint64 seed = 0;
    bool playing = false;
    quint64 seatHoldMs = 0;
    bool hasHadState = false;
    static void fields(auto &self, auto &visit)
    {
        visit("room", self.room);
        visit("code", self.code);
        visit("seats", self.seats);
        visit("flags", self.flags);
        visit("name", self.name);
        visit("mode", self.mode);
        visit("password", self.password);
        visit("host", self.host);
        visit("screen", self.screen);
        visit("revision", self.revision);
        visit("match", self.match);
        visit("seed", self.seed);
        visit("playing", self.playing);
        visit("seatHoldMs", self.seatHoldMs);
        visit("hasHadState", self.hasHadState);
    }
};

/// One who is not yet in the room becomes its latest member.
struct Member {
    static constexpr wire::PacketType type{0x0204};
    RoomId room{};
    SessionId id{};
    std::string name;
    std::string subject;
    Bytes claims;
    bool plain = false;
    quint16 seat = 0;
    bool ready = false;
    bool away = false;
    static void fields(auto &self, auto &visit)
    {
        visit("room", self.room);
        visit("id", self.id);
        visit("name", self.name);
        visit("subject", self.subject);
        visit("claims", self.claims);
        visit("plain", self.plain);
        visit("seat", self.seat);
        visit("ready", self.ready);
        visit("away", self.away);
    }
};

struct MemberGone {
    static constexpr wire::PacketType type{0x0205};
    RoomId room{};
    SessionId id{};
    static void fields(auto &self, auto &visit)
    {
        visit("room", self.room);
        visit("id", self.id);
    }
};

struct Property {
    static constexpr wire::PacketType type{0x0206};
    RoomId room{};
    SessionId owner{};
    std::string key;
    Bytes value;
    static void fields(auto &self, auto &visit)
    {
        visit("room", self.room);
        visit("owner", self.owner);
        visit("key", self.key);
        visit("value", self.value);
    }
};

struct Kick {
    static constexpr wire::PacketType type{0x0207};
    RoomId room{};
    SessionId id{};      ///< Or 0.
    std::string subject; ///< Or empty.
    static void fields(auto &self, auto &visit)
    {
        visit("room", self.room);
        visit("id", self.id);
        visit("subject", self.subject);
    }
};

/// Of the shared state.
struct Key {
    static constexpr wire::PacketType type{0x0208};
    RoomId room{};
    std::string key;
    bool isSet = false;
    Bytes value;
    bool isSecret = false;
    std::vector<SessionId> audience;
    static void fields(auto &self, auto &visit)
    {
        visit("room", self.room);
        visit("key", self.key);
        visit("isSet", self.isSet);
        visit("value", self.value);
        visit("isSecret", self.isSecret);
        visit("audience", self.audience);
    }
};

struct Timer {
    std::string name;
    quint64 dueAtMs = 0;
    static void fields(auto &self, auto &visit)
    {
        visit("name", self.name);
        visit("dueAtMs", self.dueAtMs);
    }
};

struct Logic {
    static constexpr wire::PacketType type{0x0209};
    RoomId room{};
    quint64 openedAtMs = 0;
    quint64 tickNs = 0; ///< 0 for none.
    std::vector<Timer> timers;
    bool isSaved = false; ///< Whether the logic gave `data`.
    wire::Rest data;
    static void fields(auto &self, auto &visit)
    {
        visit("room", self.room);
        visit("openedAtMs", self.openedAtMs);
        visit("tickNs", self.tickNs);
        visit("timers", self.timers);
        visit("isSaved", self.isSaved);
        visit("data", self.data);
    }
};

using RoomEntry = std::variant<RoomBegun, RoomEnded, Room, Member, MemberGone, Property, Kick, Key, Logic>;

} // namespace muster::saved
