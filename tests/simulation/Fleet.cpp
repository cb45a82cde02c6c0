#include "Fleet.h"

namespace muster::simulation {

using namespace Qt::StringLiterals;

void Fleet::startSingle(Ledger &ledger)
{
    m_nodes.push_back(std::make_unique<Node>(m_world, m_limits, &ledger));
}

void Fleet::startCluster(int size)
{
    for (int id = 1; id <= size; ++id)
        start(cluster::NodeId(id));
    planTrouble(m_world.now() + 3s);
}

void Fleet::start(cluster::NodeId id)
{
    m_nodes.emplace_back(std::make_unique<Node>(m_world, m_limits, nullptr))->join(m_broker, id);
}

/// Where no node may be lost, the cluster has time to recover in between. Elsewhere troubles overlap.
void Fleet::planTrouble(Instant earliest)
{
    m_world.at(earliest + m_world.upTo(m_world.losesNodes ? 15s : 5s), [this] {
        if (!m_world.isStormy())
            return;
        const Instant end = causeTrouble();
        planTrouble(m_world.losesNodes ? m_world.now() : end + 3s);
    });
}

/// Returns when it will be over.
Instant Fleet::causeTrouble()
{
    const Instant end =
        std::min(m_world.now() + m_world.upTo(m_world.losesNodes ? 20s : 4s), m_world.stormEnd);
    Node &node = *m_nodes[m_world.bits() % m_nodes.size()];
    const int kind = m_world.between(0, m_world.losesNodes && m_nodes.size() > 1 ? 3 : 2);
    const QString name =
        QStringList{u"broker outages"_s, u"nodes cut off"_s, u"pauses"_s, u"deaths"_s}.at(kind);
    ++m_world.tally[name];
    m_world.trace(
        u"%1: node %2, for %3 ms"_s.arg(name).arg(node.id()).arg(toMilliseconds(end - m_world.now())));
    if (kind == 0) {
        for (const auto &each : m_nodes)
            m_broker.cutOff(each->id(), end);
    } else if (kind == 1) {
        m_broker.cutOff(node.id(), end);
    } else if (kind == 2) {
        node.pauseUntil(end);
    } else {
        restart(node, end);
    }
    return end;
}

void Fleet::restart(Node &node, Instant when)
{
    m_world.at(when, [this, id = node.id()] { start(id); });
    if (m_world.oneIn(3))
        node.shutDown();
    std::erase_if(m_nodes, [&node](const auto &each) { return each.get() == &node; });
}

} // namespace muster::simulation
