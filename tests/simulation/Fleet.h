#pragma once

#include "Node.h"

namespace muster::simulation {

/// The servers of one run: a single one or a cluster, and what befalls a cluster during the storm.
class Fleet
{
public:
    Fleet(World &world, const Limits &limits) : m_world(world), m_limits(limits), m_broker(world) {}

    void startSingle(Ledger &ledger);
    void startCluster(int size);

    /// Those that run. A dead node is missing until it restarts.
    const Nodes &nodes() const { return m_nodes; }

private:
    void start(cluster::NodeId id);
    void planTrouble(Instant earliest);
    Instant causeTrouble();
    void restart(Node &node, Instant when);

    World &m_world;
    const Limits &m_limits;
    Broker m_broker;
    Nodes m_nodes;
};

} // namespace muster::simulation
