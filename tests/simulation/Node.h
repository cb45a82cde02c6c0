#pragma once

#include "Core.h"
#include "Ledger.h"
#include "Network.h"

namespace muster::simulation {

/// One server: the real core, on cables and virtual time.
class Node
{
public:
    Node(World &world, Ledger &ledger, const Limits &limits);

    void accept(const Cable &cable);
    const CoreState &state() const { return m_core.state(); }
    const Core &core() const { return m_core; }

private:
    class Socket;

    void turnSoon() { m_turn.setBy(m_world.now() + m_world.upTo(1ms)); }
    void endTurn();
    void note(const admin::Event &event);
    void enterInLedger(const Session &sender, const wire::Frame &frame);

    World &m_world;
    Ledger &m_ledger;
    Alarm m_turn;
    Core m_core;
};

using Nodes = std::vector<std::unique_ptr<Node>>;

} // namespace muster::simulation
