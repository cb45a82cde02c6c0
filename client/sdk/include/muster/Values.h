#pragma once

#include <muster/Types.h>

#include <QString>

// What a Client takes and hands out. Ids are plain numbers here, as QML cannot hold a 64-bit enum: a session
// id is a quint64 below 2^53, a room id a quint32, and neither is ever 0. Text is plain, never markup.

namespace muster {

/// A session on the server.
struct PlayerInfo {
    Q_GADGET
    Q_PROPERTY(quint64 id MEMBER id)
    Q_PROPERTY(QString name MEMBER name)
    Q_PROPERTY(bool away MEMBER away)

public:
    quint64 id = 0;
    QString name;      ///< May be empty, and need not be unique.
    bool away = false; ///< Its link is down, and it may come back.

    bool operator==(const PlayerInfo &) const = default;
};

/// A player or spectator in the client's room.
struct MemberInfo {
    Q_GADGET
    Q_PROPERTY(quint64 id MEMBER id)
    Q_PROPERTY(QString name MEMBER name)
    Q_PROPERTY(int seat MEMBER seat)
    Q_PROPERTY(bool spectator READ isSpectator)
    Q_PROPERTY(bool host MEMBER host)
    Q_PROPERTY(bool ready MEMBER ready)
    Q_PROPERTY(bool away MEMBER away)

public:
    quint64 id = 0;
    QString name;
    int seat = 0; ///< From 0, or SpectatorSeat.
    bool host = false;
    bool ready = false;
    bool away = false;

    bool isSpectator() const { return seat == SpectatorSeat; }
    bool operator==(const MemberInfo &) const = default;
};

/// A room. The fields from `code` on are known only for the room the client is in.
struct RoomInfo {
    Q_GADGET
    Q_PROPERTY(quint32 id MEMBER id)
    Q_PROPERTY(QString name MEMBER name)
    Q_PROPERTY(QString mode MEMBER mode)
    Q_PROPERTY(int players MEMBER players)
    Q_PROPERTY(int seats MEMBER seats)
    Q_PROPERTY(bool isPrivate MEMBER isPrivate)
    Q_PROPERTY(bool lateJoin MEMBER lateJoin)
    Q_PROPERTY(bool hasPassword MEMBER hasPassword)
    Q_PROPERTY(bool playing MEMBER playing)
    Q_PROPERTY(QString code MEMBER code)
    Q_PROPERTY(quint32 revision MEMBER revision)
    Q_PROPERTY(quint32 match MEMBER match)
    Q_PROPERTY(quint64 seed MEMBER seed)

public:
    quint32 id = 0;
    QString name;
    QString mode;
    int players = 0; ///< Spectators are not counted.
    int seats = 0;
    bool isPrivate = false;
    bool lateJoin = false;
    bool hasPassword = false;
    bool playing = false;
    QString code;         ///< What friends type to join.
    quint32 revision = 0; ///< Rises when a room property changes and when a match starts or ends.
    quint32 match = 0;    ///< The running or last match, from 1.
    quint64 seed = 0;     ///< Random for each match, the same for every member. QML sees it rounded.

    bool operator==(const RoomInfo &) const = default;
};

/// How to create a room: `client.createRoom({.seats = 4, .isPrivate = true})`. Each text may have 64 bytes.
struct RoomOptions {
    int seats = 2; ///< 1 to 64.
    QString name;
    QString mode;
    QString password;
    bool isPrivate = false; ///< In no list; joined by its code.
    bool lateJoin = false;  ///< Free seats can be taken during a match.
};

/// A request that changed nothing, and why.
struct RequestError {
    Q_GADGET
    Q_PROPERTY(quint64 id MEMBER id)
    Q_PROPERTY(Request request MEMBER request)
    Q_PROPERTY(Cause cause MEMBER cause)
    Q_PROPERTY(muster::ErrorCode code MEMBER code)
    Q_PROPERTY(QString text MEMBER text)

public:
    enum class Request {
        CreateRoom = 0x0101,
        JoinRoom = 0x0103,
        LeaveRoom = 0x0105,
        Ready = 0x0108,
        SetProperty = 0x0204,
        KickMember = 0x0206,
        StartMatch = 0x0207,
        EndMatch = 0x0208,
        QuickMatch = 0x020A,
        Send = 0x0210,
        Say = 0x0212,
    };
    Q_ENUM(Request)

    enum class Cause {
        Refused,       ///< By the server; `code` says why.
        Offline,       ///< The client is neither connected nor trying to.
        TooLarge,      ///< Over the server's packet limit.
        OverBandwidth, ///< More bytes than the server's bandwidth limit ever allows at once.
        OutboxFull,    ///< Try again after Client::allConfirmed().
    };
    Q_ENUM(Cause)

    quint64 id = 0; ///< What the call returned.
    Request request{};
    Cause cause{};
    ErrorCode code{};
    QString text; ///< A sentence for people.
};

/// The end of a link, of an attempt to connect, or of a session.
struct Disconnection {
    Q_GADGET
    Q_PROPERTY(muster::CloseReason reason MEMBER reason)
    Q_PROPERTY(QString text MEMBER text)
    Q_PROPERTY(bool retrying MEMBER retrying)
    Q_PROPERTY(int unconfirmed MEMBER unconfirmed)

public:
    CloseReason reason{};  ///< LinkLost where the network failed.
    QString text;          ///< A sentence for people: "Nothing is listening at 127.0.0.1:7777".
    bool retrying = false; ///< Whether the client connects again by itself.
    int unconfirmed = 0;   ///< Requests given up, which may or may not have taken effect.
};

} // namespace muster
