#include "Broker.h"

#include "Bus.h"

namespace muster::simulation {

using namespace Qt::StringLiterals;

Broker::Broker(World &world)
    : m_world(world), m_latency(world.oneOf<Duration>({1ms, 30ms})), m_lossPercent(world.oneOf({0, 2, 20}))
{
}

void Broker::send(cluster::NodeId from, cluster::NodeId to, const QByteArray &datagram)
{
    if (m_world.now() < m_ports[from].cutOffUntil)
        return;
    for (auto &[node, port] : m_ports) {
        if (to == node || to == cluster::Bus::Everyone)
            carry(port, datagram);
    }
}

void Broker::carry(Port &port, const QByteArray &datagram)
{
    port.lastArrival = std::max(port.lastArrival, m_world.now() + 1us + m_world.upTo(m_latency));
    m_world.at(port.lastArrival, [this, &port, datagram] {
        if (m_world.now() < port.cutOffUntil
            || (m_world.isStormy() && m_world.between(1, 100) <= m_lossPercent))
            ++m_world.tally[u"lost datagrams"_s];
        else if (port.receive)
            port.receive(datagram);
    });
}

} // namespace muster::simulation
