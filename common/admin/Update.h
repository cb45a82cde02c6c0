#pragma once

#include "admin/Event.h"
#include "wire/ListPackets.h"

#include <QStringList>

// What an operator sees of a server. Times ending in `AtMs` are on the scale of Status::uptimeMs, so a row
// does not change merely because time passes.

namespace muster::admin {

struct Status {
    QStringList listeners; ///< URLs. Empty while stopped.
    QString problem;       ///< Why the last start failed, if it did.
    quint16 port = 0;      ///< The first listener's port, or the one last tried.
    qint64 uptimeMs = 0;
    qint64 connections = 0; ///< Open sockets, those at the door and those closing included.
    qint64 sessions = 0;    ///< Connected ones.
    qint64 awaySessions = 0;
    qint64 rooms = 0;
    qint64 matches = 0; ///< Rooms that are playing.
};

enum class SessionState : quint8 { Plain, Connected, Away };

struct SessionRow {
    SessionId id{};
    QString name;
    QString address; ///< With the port. For an away session, that of its last link.
    SessionState state{};
    RoomId room{};
    qint64 startedAtMs = 0;
    qint64 lastHeardAtMs = 0;
    qint64 roundTripUs = -1; ///< -1 until measured. Plain sessions cannot be pinged.
    qint64 bytesIn = 0;
    qint64 bytesOut = 0;
    qint64 bytesWaiting = 0; ///< In its reader: a packet that has partly arrived.
    qint64 backlog = 0;      ///< Bytes it has not yet taken or acknowledged.
    bool operator==(const SessionRow &) const = default;
};

struct MemberRow {
    SessionId id{};
    QString name;
    quint16 seat = 0;
    MemberFlags flags;
    bool operator==(const MemberRow &) const = default;
};

struct RoomRow {
    RoomId id{};
    QString name;
    QString mode;
    quint16 seats = 0;
    RoomFlags flags;
    quint32 match = 0; ///< How many have started.
    QList<MemberRow> members;
    bool operator==(const RoomRow &) const = default;
};

template <typename Row>
struct Changes {
    QList<Row> changed; ///< New or different.
    QList<decltype(Row::id)> gone;
};

/// What changed since the previous update. The first one holds everything.
struct Update {
    Status status;
    Changes<SessionRow> sessions;
    Changes<RoomRow> rooms;
    Changes<wire::RosterEntry> roster; ///< As last sent to its watchers.
    QList<Event> events;
    qint64 skippedEvents = 0; ///< Those before `events` that did not fit.
};

} // namespace muster::admin
