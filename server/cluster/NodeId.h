#pragma once

#include "wire/Ids.h"

#include <QtGlobal>

// In a cluster, the top bits of an id name the node that owns the session or room.

namespace muster::cluster {

/// 1 to 255.
using NodeId = quint8;
inline constexpr NodeId NoNode = 0;

/// This keeps session ids below 2^53, where JSON and JavaScript hold them exactly.
inline constexpr int SessionBits = 45;
inline constexpr int RoomBits = 24;

constexpr NodeId nodeOf(SessionId id)
{
    const quint64 node = quint64(id) >> SessionBits;
    return node > 0xFF ? NoNode : NodeId(node);
}

constexpr NodeId nodeOf(RoomId id)
{
    return NodeId(quint32(id) >> RoomBits);
}

constexpr SessionId lowestSessionOf(NodeId node)
{
    return SessionId{quint64(node) << SessionBits};
}

constexpr RoomId lowestRoomOf(NodeId node)
{
    return RoomId{quint32(node) << RoomBits};
}

} // namespace muster::cluster
