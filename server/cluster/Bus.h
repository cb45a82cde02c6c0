#pragma once

#include "NodeId.h"

#include <string>

namespace muster::cluster {

/// Carries datagrams between nodes. It may lose any of them, and never waits. What arrives is given to
/// Cluster::receive().
class Bus
{
public:
    /// Reaches every node, the sender too.
    static constexpr NodeId Everyone = NoNode;

    virtual ~Bus() = default;
    virtual void send(NodeId to, std::string datagram) = 0;
};

} // namespace muster::cluster
