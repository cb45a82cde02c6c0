#pragma once

#include <cstdint>

// The protocol's numbers that games see. This header needs no Qt; <muster/Types.h> makes them known to it.

namespace muster {

#ifdef Q_MOC_RUN
Q_NAMESPACE
#endif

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
    LogicFailed, ///< Only for leaving a room: its rules threw an exception or ran too long.
};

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

/// The lists a client can follow.
enum class WatchFlag { Roster = 1, Rooms = 2 };

/// The seat number of a member who only watches. Players' seats count from 0.
inline constexpr std::uint16_t SpectatorSeat = 0xFFFF;

} // namespace muster
