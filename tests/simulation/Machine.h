#pragma once

#include "Node.h"
#include "Platform.h"

namespace muster::simulation {

/// What a simulated Client runs on. Each link goes to any node, as through a load balancer.
class Machine : public sdk::Platform
{
public:
    Machine(World &world, const Nodes &nodes)
        : m_world(world), m_nodes(nodes), m_alarm(world, [this] { wake(); })
    {
    }

    Instant now() const override { return m_world.now(); }
    quint32 randomSeed() override { return quint32(m_world.bits()); }
    void wakeBy(Instant deadline) override { m_alarm.setBy(deadline); }

    std::unique_ptr<sdk::Transport> dial() override
    {
        const Cable &cable = m_latest.emplace(m_world);
        Node &node = *m_nodes[m_world.bits() % m_nodes.size()];
        if (now() < m_outageEnd || !node.isListening()) {
            cable.down->sever(m_world.oneIn(4));
        } else {
            if (m_world.oneIn(4))
                cable.mine(m_world);
            node.accept(cable);
        }
        return std::make_unique<Socket>(*this, cable);
    }

    void close(std::unique_ptr<sdk::Transport> link) override { static_cast<Socket &>(*link).close(); }

    void damageLink(Duration longest)
    {
        if (m_latest)
            m_latest->damage(m_world, longest);
    }

    /// New links fail for up to `longest`.
    void startOutage(Duration longest)
    {
        m_outageEnd = std::min(now() + m_world.upTo(longest), m_world.stormEnd);
    }

private:
    /// The client's end of a cable.
    class Socket : public sdk::Transport
    {
    public:
        Socket(Machine &machine, Cable cable) : m_cable(std::move(cable))
        {
            m_cable.down->reader.receive = [this, &machine](const QByteArray &bytes) {
                m_input += bytes;
                machine.wakeBy(machine.now());
            };
            m_cable.down->reader.ended = [this, &machine] {
                m_failure = "The link ended";
                machine.wakeBy(machine.now());
            };
        }

        ~Socket() override
        {
            m_cable.down->reader = {};
            if (!m_closing)
                m_cable.up->sever(false);
        }

        void write(ByteView bytes) override { m_cable.up->write(bytes); }
        ByteView read() override { return m_read = std::exchange(m_input, {}); }
        std::optional<std::string> failure() const override { return m_failure; }
        void close()
        {
            m_closing = true;
            m_cable.up->end();
        }

    private:
        Cable m_cable;
        QByteArray m_input;
        QByteArray m_read;
        std::optional<std::string> m_failure;
        bool m_closing = false;
    };

    World &m_world;
    const Nodes &m_nodes;
    Alarm m_alarm;
    std::optional<Cable> m_latest;
    Instant m_outageEnd;
};

} // namespace muster::simulation
