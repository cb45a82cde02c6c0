#pragma once

#include "util/Vocabulary.h"

#include <QString>

#include <array>

namespace muster {

/// The network a peer is counted under: its IPv4 address, or its IPv6 /64.
using AddressGroup = std::array<quint8, 16>;

/// What rooms know of a session.
struct Guest {
    SessionId id{};
    QString name;
    QString subject; ///< Its ticket's `sub`, if it has one.
    AddressGroup address{};
    bool plain = true; ///< Has not sent Hello.
};

} // namespace muster
