#include "Core.h"

#include "util/Units.h"

namespace muster {

using namespace Qt::StringLiterals;

ClientConnection &Core::open(std::unique_ptr<Link> link, const RemoteKey &remote, Instant now)
{
    ClientConnection &connection = add(std::move(link), remote, now);
    m_door.greet(connection);
    return connection;
}

ClientConnection &Core::openForResume(std::unique_ptr<Link> link, const RemoteKey &remote, Instant now)
{
    ClientConnection &connection = add(std::move(link), remote, now);
    m_door.awaitResume(connection);
    return connection;
}

void Core::receive(ClientConnection &connection, QByteArrayView bytes, Instant now)
{
    advanceTo(now);
    if (!bytes.isEmpty())
        m_packets.receive(connection, bytes);
}

void Core::lost(ClientConnection &connection, Instant now)
{
    advanceTo(now);
    m_lifecycle.lose(connection);
}

void Core::endTurn(Instant now)
{
    advanceTo(now);
    while (ClientConnection *connection = m_state.connections.takeDue(now))
        attend(*connection);
    while (Session *session = m_state.sessions.expired(now))
        m_lifecycle.end(*session, CloseReason::LinkLost, u"It did not resume in time"_s);
    m_state.rooms.tick();
    m_lifecycle.endSlowReaders();
    m_state.lists.publish(now);
    m_state.connections.writeAll([this](ClientConnection &connection) {
        if (connection.session())
            m_state.delivery.recount(*connection.session());
    });
    m_state.neighbours->endTurn();
}

Instant Core::nextDeadline() const
{
    if (m_state.connections.hasWrites() || m_state.delivery.hasOverflow())
        return m_state.now;
    return std::min({m_state.connections.nextDeadline(), m_state.sessions.nextExpiry(),
                     m_state.rooms.nextTick(), m_state.lists.nextDeadline(),
                     m_state.neighbours->nextDeadline()});
}

Operator Core::operate(Instant now)
{
    advanceTo(now);
    return {m_state, m_lifecycle};
}

Core::Inside Core::inside(Instant now)
{
    advanceTo(now);
    return {m_state, m_lifecycle};
}

void Core::advanceTo(Instant now)
{
    m_state.now = now;
    m_state.neighbours->catchUp();
}

ClientConnection &Core::add(std::unique_ptr<Link> link, const RemoteKey &remote, Instant now)
{
    advanceTo(now);
    return m_state.connections.add(m_state.sessions.nextId(), std::move(link), remote, now);
}

/// Looks at a connection whose deadline has come.
void Core::attend(ClientConnection &connection)
{
    const Duration idleTimeout = m_state.limits.idleTimeout;
    if (connection.tunnelled && !connection.isClosing())
        return; // The session's own node watches over it.
    if (connection.isClosing())
        m_state.connections.drop(connection);
    else if (!connection.session())
        m_door.turnAway(connection);
    else if (connection.lastHeardAt() + idleTimeout <= m_state.now)
        m_lifecycle.close(connection, {CloseReason::IdleTimeout,
                                       u"Nothing was heard for "_s + formatDuration(idleTimeout), true});
    else
        keepAlive(connection);
}

void Core::keepAlive(ClientConnection &connection)
{
    if (Session &session = *connection.session(); !session.plain) {
        if (session.received.ackDue() <= m_state.now)
            connection.sendAhead(wire::Ack{session.received.acknowledge()});
        if (m_lifecycle.nextPingAt(connection) <= m_state.now)
            connection.sendAhead(wire::Ping{connection.heartbeat.ping(m_state.now)});
    }
    m_lifecycle.watchOver(connection);
}

} // namespace muster
