#pragma once

#include <muster/Types.h>

// The vocabulary that games do not see, on top of that which they do.

namespace muster {

/// The identity a server gives a client. Opaque, never 0, and never reused while the server runs.
enum class SessionId : quint64 {};

/// Opaque, never 0, and not reused soon.
enum class RoomId : quint32 {};

/// A namespace can have its meta-object in one header only.
namespace room_flags {
Q_NAMESPACE

/// A client chooses Private and LateJoin; the server sets the others.
enum class RoomFlag : quint8 { Private = 1, LateJoin = 2, HasPassword = 4, Playing = 8 };
Q_DECLARE_FLAGS(RoomFlags, RoomFlag)
Q_DECLARE_OPERATORS_FOR_FLAGS(RoomFlags)
Q_FLAG_NS(RoomFlags)

enum class MemberFlag : quint8 { Ready = 1, Away = 2, Host = 4 };
Q_DECLARE_FLAGS(MemberFlags, MemberFlag)
Q_DECLARE_OPERATORS_FOR_FLAGS(MemberFlags)
Q_FLAG_NS(MemberFlags)

} // namespace room_flags

using room_flags::MemberFlag, room_flags::MemberFlags, room_flags::RoomFlag, room_flags::RoomFlags;

} // namespace muster
