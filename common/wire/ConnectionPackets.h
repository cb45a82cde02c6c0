#pragma once

#include "util/Vocabulary.h"
#include "wire/Fields.h"

#include <optional>

namespace muster::wire {

inline constexpr quint16 ProtocolVersion = 2;
inline constexpr qsizetype MaxNameBytes = 64;

/// Always the server's first packet.
struct Welcome {
    static constexpr PacketType type{0x0001};
    static constexpr auto packetName = "Welcome";
    SessionId sessionId{};
    static void fields(auto &self, auto &visit) { visit("sessionId", self.sessionId); }
};

/// Starts a version 2 session or, with a token, resumes one.
struct Hello {
    static constexpr PacketType type{0x0010};
    static constexpr auto packetName = "Hello";
    quint16 version = ProtocolVersion;
    WatchFlags watch;
    QString name;
    QString ticket;
    QByteArray token;
    quint64 received = 0;
    static void fields(auto &self, auto &visit)
    {
        visit("version", self.version);
        visit("watch", self.watch);
        visit("name", self.name);
        visit("ticket", self.ticket, OptionalSecret);
        visit("token", self.token, OptionalSecret);
        visit("received", self.received, Optional);
    }
};

struct HelloAck {
    static constexpr PacketType type{0x0011};
    static constexpr auto packetName = "HelloAck";
    quint16 version = ProtocolVersion;
    SessionId sessionId{};
    QByteArray token;
    quint64 received = 0;
    quint16 maxPacket = 0;
    quint32 idleMs = 0;
    quint32 resumeMs = 0;
    quint32 maxRate = 0;
    quint32 maxBandwidth = 0;
    static void fields(auto &self, auto &visit)
    {
        visit("version", self.version);
        visit("sessionId", self.sessionId);
        visit("token", self.token, Secret);
        visit("received", self.received);
        visit("maxPacket", self.maxPacket);
        visit("idleMs", self.idleMs);
        visit("resumeMs", self.resumeMs);
        visit("maxRate", self.maxRate);
        visit("maxBandwidth", self.maxBandwidth);
    }
};

struct Ping {
    static constexpr PacketType type{0x0012};
    static constexpr auto packetName = "Ping";
    quint64 stamp = 0;
    static void fields(auto &self, auto &visit) { visit("stamp", self.stamp); }
};

struct Pong {
    static constexpr PacketType type{0x0013};
    static constexpr auto packetName = "Pong";
    quint64 stamp = 0;
    static void fields(auto &self, auto &visit) { visit("stamp", self.stamp); }
};

struct Ack {
    static constexpr PacketType type{0x0014};
    static constexpr auto packetName = "Ack";
    quint64 received = 0; ///< Counted packets since the session began.
    static void fields(auto &self, auto &visit) { visit("received", self.received); }
};

struct Goodbye {
    static constexpr PacketType type{0x0015};
    static constexpr auto packetName = "Goodbye";
    CloseReason reason{};
    QString text;
    bool resumable = false; ///< Only the link ends: come back with the token.
    static void fields(auto &self, auto &visit)
    {
        visit("reason", self.reason);
        visit("text", self.text, Optional);
        visit("resumable", self.resumable, Optional);
    }
};

struct Watch {
    static constexpr PacketType type{0x0016};
    static constexpr auto packetName = "Watch";
    WatchFlags watch;
    static void fields(auto &self, auto &visit) { visit("watch", self.watch); }
};

/// From the operator.
struct Notice {
    static constexpr PacketType type{0x0030};
    static constexpr auto packetName = "Notice";
    QString text;
    static void fields(auto &self, auto &visit) { visit("text", self.text); }
};

/// A refused request, which changed nothing.
struct Error {
    static constexpr PacketType type{0x01FF};
    static constexpr auto packetName = "Error";
    PacketType request{};
    ErrorCode code{};
    std::optional<quint64> count; ///< Version 2 only: which counted packet, or 0.
    static void fields(auto &self, auto &visit)
    {
        visit("request", self.request);
        visit("code", self.code);
        visit("count", self.count, Optional);
    }
};

} // namespace muster::wire
