#pragma once

#include <QFlags>
#include <QObject>

namespace muster {
Q_NAMESPACE

// These enums must stay as wide as an int, which is how QML reads them in Qt 6.4.

/// Why a link, a session or a membership ended. Treat an unknown value as a general failure.
enum class CloseReason {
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
enum class ErrorCode {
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
enum class WatchFlag { Roster = 1, Rooms = 2 };
Q_DECLARE_FLAGS(WatchFlags, WatchFlag)
Q_DECLARE_OPERATORS_FOR_FLAGS(WatchFlags)
Q_FLAG_NS(WatchFlags)

/// The seat number of a member who only watches. Players' seats count from 0.
inline constexpr quint16 SpectatorSeat = 0xFFFF;

} // namespace muster
