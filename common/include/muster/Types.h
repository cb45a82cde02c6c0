#pragma once

#include <QFlags>
#include <QObject>

namespace muster {
Q_NAMESPACE

/// Why a link, a session or a membership ended. Treat an unknown value as a general failure.
enum class CloseReason : quint16 {
    Leaving,
    Shutdown,
    BadFrame,
    Malformed,
    IdleTimeout,
    SlowReader,
    TooFast,
    ServerFull,
    Unauthorized,
    Kicked,
    Banned,
    Replaced,
    ResumeRefused,
    Version,
    Draining,
    LinkLost,
};
Q_ENUM_NS(CloseReason)

/// Why the server refused a request. Treat an unknown value as a general failure.
enum class ErrorCode : quint16 {
    Full = 1,
    NotFound,
    AlreadyInRoom,
    NotInRoom,
    UnknownType,
    NotAllowed,
    WrongPassword,
    WrongPhase,
    Stale,
    Invalid,
    NotReady,
    Unavailable,
    TooManyTries,
};
Q_ENUM_NS(ErrorCode)

/// The lists a client can follow.
enum class WatchFlag : quint8 { Roster = 1, Rooms = 2 };
Q_DECLARE_FLAGS(WatchFlags, WatchFlag)
Q_DECLARE_OPERATORS_FOR_FLAGS(WatchFlags)
Q_FLAG_NS(WatchFlags)

/// The seat number of a member who only watches. Players' seats count from 0.
inline constexpr quint16 SpectatorSeat = 0xFFFF;

} // namespace muster
