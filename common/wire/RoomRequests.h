#pragma once

#include "util/Vocabulary.h"
#include "wire/Fields.h"

#include <variant>

namespace muster::wire {

inline constexpr quint16 MaxSeats = 64;
inline constexpr qsizetype MaxSpectators = 64;
inline constexpr qsizetype MaxLabelBytes = 64; ///< A room's name, mode or password, or a property's key.
inline constexpr qsizetype MaxPayloadBytes = MaxPacketSize - HeaderSize - sizeof(SessionId) - sizeof(quint16);
inline constexpr qsizetype MaxChatBytes = 1024;
inline constexpr qsizetype MaxRoomPropertyBytes = 8192;
inline constexpr qsizetype MaxMemberPropertyBytes = 1024;

struct CreateRoom {
    static constexpr PacketType type{0x0101};
    static constexpr auto packetName = "CreateRoom";
    quint16 seats = 2;
    RoomFlags flags;
    QString name;
    QString mode;
    QString password;
    static void fields(auto &self, auto &visit)
    {
        visit("seats", self.seats, Optional);
        visit("flags", self.flags, Optional);
        visit("name", self.name, Optional);
        visit("mode", self.mode, Optional);
        visit("password", self.password, OptionalSecret);
    }
};

struct JoinRoom {
    static constexpr PacketType type{0x0103};
    static constexpr auto packetName = "JoinRoom";
    RoomId room{}; ///< 0 joins by code.
    QString code;
    QString password;
    bool spectate = false;
    static void fields(auto &self, auto &visit)
    {
        visit("room", self.room);
        visit("code", self.code, Optional);
        visit("password", self.password, OptionalSecret);
        visit("spectate", self.spectate, Optional);
    }
};

struct LeaveRoom {
    static constexpr PacketType type{0x0105};
    static constexpr auto packetName = "LeaveRoom";
    static void fields(auto & /*self*/, auto & /*visit*/) {}
};

struct Ready {
    static constexpr PacketType type{0x0108};
    static constexpr auto packetName = "Ready";
    bool ready = true;
    quint32 revision = 0; ///< 0 matches any.
    static void fields(auto &self, auto &visit)
    {
        visit("ready", self.ready, Optional);
        visit("revision", self.revision, Optional);
    }
};

struct SetProperty {
    static constexpr PacketType type{0x0204};
    static constexpr auto packetName = "SetProperty";
    SessionId owner{}; ///< 0 is the room.
    QString key;
    QByteArray value; ///< Empty erases.
    static void fields(auto &self, auto &visit)
    {
        visit("owner", self.owner);
        visit("key", self.key);
        visit("value", self.value);
    }
};

struct KickMember {
    static constexpr PacketType type{0x0206};
    static constexpr auto packetName = "KickMember";
    SessionId member{};
    static void fields(auto &self, auto &visit) { visit("member", self.member); }
};

struct StartMatch {
    static constexpr PacketType type{0x0207};
    static constexpr auto packetName = "StartMatch";
    static void fields(auto & /*self*/, auto & /*visit*/) {}
};

struct EndMatch {
    static constexpr PacketType type{0x0208};
    static constexpr auto packetName = "EndMatch";
    quint32 match = 0; ///< 0 is the current one.
    static void fields(auto &self, auto &visit) { visit("match", self.match, Optional); }
};

struct QuickMatch {
    static constexpr PacketType type{0x020A};
    static constexpr auto packetName = "QuickMatch";
    quint16 seats = 0;
    QString mode;
    static void fields(auto &self, auto &visit)
    {
        visit("seats", self.seats);
        visit("mode", self.mode);
    }
};

struct Send {
    static constexpr PacketType type{0x0210};
    static constexpr auto packetName = "Send";
    SessionId to{}; ///< 0 is every other member.
    quint16 channel = 0;
    Rest payload;
    static void fields(auto &self, auto &visit)
    {
        visit("to", self.to);
        visit("channel", self.channel);
        visit("payload", self.payload);
    }
};

struct Say {
    static constexpr PacketType type{0x0212};
    static constexpr auto packetName = "Say";
    QString text;
    static void fields(auto &self, auto &visit) { visit("text", self.text); }
};

/// Send comes first because dispatch tries the alternatives in order.
using RoomRequest = std::variant<Send, CreateRoom, JoinRoom, LeaveRoom, Ready, SetProperty, KickMember,
                                 StartMatch, EndMatch, QuickMatch, Say>;

} // namespace muster::wire
