#pragma once

#include "NodeId.h"
#include "World.h"

#include <QByteArray>

namespace muster::simulation {

/// Carries datagrams between nodes: in order, at most once, and during the storm not at all reliably.
class Broker
{
public:
    using Receiver = std::function<void(const QByteArray &)>;

    explicit Broker(World &world);

    void subscribe(cluster::NodeId node, Receiver receive) { m_ports[node].receive = std::move(receive); }
    void unsubscribe(cluster::NodeId node) { m_ports[node].receive = {}; }

    void send(cluster::NodeId from, cluster::NodeId to, const QByteArray &datagram);

    /// Until then the node neither hears nor is heard.
    void cutOff(cluster::NodeId node, Instant until) { m_ports[node].cutOffUntil = until; }

private:
    struct Port {
        Receiver receive;
        Instant cutOffUntil;
        Instant lastArrival;
    };

    void carry(Port &port, const QByteArray &datagram);

    World &m_world;
    Duration m_latency;
    int m_lossPercent;
    std::map<cluster::NodeId, Port> m_ports;
};

} // namespace muster::simulation
