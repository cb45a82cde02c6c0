#pragma once

#include "util/Vocabulary.h"
#include "wire/Fields.h"

namespace muster::wire {

/// The most entries in a list for a plain session, which keeps its packet under 1,024 bytes.
inline constexpr qsizetype PlainListLimit = 127;

struct RosterSnapshot {
    static constexpr PacketType type{0x0002};
    static constexpr auto packetName = "RosterSnapshot";
    QList<SessionId> sessions;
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
    quint16 players = 0;
    quint16 seats = 0;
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
    QList<PlainRoomEntry> rooms;
    static void fields(auto &self, auto &visit) { visit("rooms", self.rooms); }
};

enum class PartFlag : quint8 {
    Reset = 1, ///< Drop what you hold first.
    More = 2,  ///< More parts follow; apply them together.
};
using PartFlags = QFlags<PartFlag>;

struct RosterEntry {
    SessionId id{};
    bool away = false;
    QString name;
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
    QList<RosterEntry> changed;
    QList<SessionId> gone;
    static void fields(auto &self, auto &visit)
    {
        visit("part", self.part);
        visit("changed", self.changed);
        visit("gone", self.gone);
    }
};

struct RoomEntry {
    RoomId id{};
    quint16 players = 0;
    quint16 seats = 0;
    RoomFlags flags;
    QString name;
    QString mode;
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
    QList<RoomEntry> changed;
    QList<RoomId> gone;
    static void fields(auto &self, auto &visit)
    {
        visit("part", self.part);
        visit("changed", self.changed);
        visit("gone", self.gone);
    }
};

} // namespace muster::wire
