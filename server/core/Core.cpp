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
    m_packets.lose(connection);
}

void Core::endTurn(Instant now)
{
    advanceTo(now);
    m_state.scheduler.serveLines([this](SessionId sender) { serveWaiting(sender); });
    while (ClientConnection *connection = m_state.connections.takeDue(now))
        attend(*connection);
    while (Session *session = m_state.sessions.expired(m_state.lateness.readUpTo()))
        m_lifecycle.end(*session, CloseReason::LinkLost, u"It did not resume in time"_s);
    m_state.rooms.tick();
    m_lifecycle.endSlowReaders();
    m_state.lists.publish(now);
    m_state.connections.writeAll([this](ClientConnection &connection) {
        if (connection.session())
            m_state.delivery.recount(*connection.session());
    });
    m_state.neighbours->endTurn();
    m_turnIsOpen = false;
}

Instant Core::nextDeadline() const
{
    if (m_state.connections.hasWrites() || m_state.delivery.hasOverflow())
        return m_state.now;
    const Instant expiry = std::max(m_state.sessions.nextExpiry(), m_state.lateness.caughtUpAt());
    return std::min({m_state.connections.nextDeadline(), expiry, m_state.scheduler.nextDue(),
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
    if (!m_state.lateness.isCatchingUp(now)) {
        const Instant due = std::min(m_state.connections.nextDeadline(), m_state.sessions.nextExpiry());
        m_state.lateness.note(now, due, m_state.now);
    }
    m_state.now = now;
    if (!std::exchange(m_turnIsOpen, true))
        m_state.rooms.turn() = {now};
    m_state.neighbours->catchUp();
}

void Core::serveWaiting(SessionId sender)
{
    if (ClientConnection *connection = m_state.connections.find(sender))
        m_packets.serve(*connection);
    else
        m_state.neighbours->serveWaiting(sender);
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
    if (connection.inbound.isWaiting() && !connection.inbound.hasEnded)
        connection.takeAsHeard(m_state.now);

    const Instant readUpTo = m_state.lateness.readUpTo();
    if (connection.isClosing())
        m_state.connections.drop(connection);
    else if (!connection.session() && connection.heldUntil > readUpTo)
        m_state.connections.wakeBy(connection, m_state.lateness.caughtUpAt());
    else if (!connection.session())
        m_door.turnAway(connection);
    else if (connection.lastHeardAt() + idleTimeout <= readUpTo)
        m_lifecycle.close(connection, {CloseReason::IdleTimeout,
                                       u"Nothing was heard for "_s + formatDuration(idleTimeout), true});
    else
        keepAlive(connection);
}

void Core::keepAlive(ClientConnection &connection)
{
    Session &session = *connection.session();
    m_lifecycle.confirmIfSilent(session);
    if (!session.plain) {
        if (session.received.ackDue() <= m_state.now)
            connection.send(wire::Ack{session.received.acknowledge()});
        if (m_lifecycle.nextPingAt(connection) <= m_state.now)
            connection.send(wire::Ping{connection.heartbeat.ping(m_state.now)});
    }
    m_lifecycle.watchOver(connection);
}

} // namespace muster
