#pragma once

#include "wire/Flags.h"

#include <muster/Codes.h>

// The vocabulary that games do not see, on top of that which they do.

namespace muster {

/// The identity a server gives a client. Opaque, never 0, and never reused while the server runs.
enum class SessionId : unsigned long long {}; // As quint64, which Qt's meta-types demand.

/// Opaque, never 0, and not reused soon.
enum class RoomId : std::uint32_t {};

/// A client chooses Private and LateJoin; the server sets the others.
enum class RoomFlag : std::uint8_t { Private = 1, LateJoin = 2, HasPassword = 4, Playing = 8 };
using RoomFlags = Flags<RoomFlag>;

enum class MemberFlag : std::uint8_t { Ready = 1, Away = 2, Host = 4 };
using MemberFlags = Flags<MemberFlag>;

using WatchedLists = Flags<WatchFlag>;

} // namespace muster
