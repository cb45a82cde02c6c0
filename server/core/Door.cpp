#include "Door.h"

#include "util/Text.h"

namespace muster {
namespace {

using namespace Qt::StringLiterals;

constexpr Duration HoldTime = 1s;
constexpr qint64 MaxWaitingPerAddress = 16;

wire::Goodbye serverFull(bool resumable)
{
    return {CloseReason::ServerFull, u"The server has no room for another session from here"_s, resumable};
}

} // namespace

void Door::greet(ClientConnection &connection)
{
    // Resumable, since this one may have come to resume.
    if (isCrowded(connection.remote()))
        return m_lifecycle.close(connection, serverFull(true));

    connection.send(wire::Welcome{connection.welcomeId()});
    if (isFull(connection.remote()))
        m_state.connections.wakeBy(connection, m_state.now + HoldTime);
    else
        m_state.lists.showPlain(m_lifecycle.startSession(connection));
}

void Door::handle(ClientConnection &connection, const wire::Hello &hello)
{
    if (hello.version < wire::ProtocolVersion)
        m_lifecycle.close(connection, {CloseReason::Version, u"Hello needs protocol version 2 or later"_s});
    else if (hello.token.isEmpty())
        logIn(connection, hello);
    else
        resume(connection, hello);

    if (!connection.isClosing()) {
        m_state.lists.watch(*connection.session(), hello.watch);
        m_lifecycle.watchOver(connection);
    }
}

void Door::turnAway(ClientConnection &connection)
{
    m_lifecycle.close(connection, serverFull(false));
}

bool Door::isFull(const RemoteKey &remote) const
{
    return m_state.sessions.connectedCount() >= m_state.limits.maxSessions
           || m_state.sessions.connectedFrom(remote) >= m_state.limits.maxPerAddress;
}

bool Door::isCrowded(const RemoteKey &remote) const
{
    const Limits &limits = m_state.limits;
    return m_state.connections.openCount() > limits.maxSessions + limits.maxWaiting
           || m_state.connections.openFrom(remote) > limits.maxPerAddress + MaxWaitingPerAddress;
}

void Door::logIn(ClientConnection &connection, const wire::Hello &hello)
{
    if (!isCleanText(hello.name, wire::MaxNameBytes)) {
        return m_lifecycle.close(connection, {CloseReason::Malformed,
                                              u"A name is at most 64 bytes, without control characters"_s});
    }
    if (!connection.session() && isFull(connection.remote()))
        return turnAway(connection);

    Session &session = connection.session() ? *connection.session() : m_lifecycle.startSession(connection);
    session.plain = false;
    session.name = hello.name;
    session.secret = {m_state.random(), m_state.random()};
    m_state.lists.setSession(session);
    acknowledge(connection, session);
}

void Door::resume(ClientConnection &connection, const wire::Hello &hello)
{
    Session *session = m_state.sessions.findByToken(hello.token);
    if (!session || !session->sent.canResumeFrom(hello.received)) {
        return m_lifecycle.close(
            connection,
            {CloseReason::ResumeRefused, session ? u"The count of received packets does not fit the session"_s
                                                 : u"The session has ended, or the token is unknown"_s});
    }
    // Taking over a live link needs no room; coming back from away does.
    if (session->isAway() && !connection.session() && isFull(connection.remote()))
        return m_lifecycle.close(connection, serverFull(true));

    session->sent.resumeFrom(hello.received);
    acknowledge(connection, *session);
    m_lifecycle.resume(*session, connection);
}

void Door::acknowledge(ClientConnection &connection, Session &session)
{
    const Limits &limits = m_state.limits;
    connection.sendAhead(wire::HelloAck{
        .sessionId = session.id,
        .token = SessionManager::tokenOf(session),
        .received = session.received.acknowledge(),
        .maxPacket = quint16(limits.maxPacket),
        .idleMs = quint32(toMilliseconds(limits.idleTimeout)),
        .resumeMs = quint32(toMilliseconds(limits.resumeWindow)),
        .maxRate = quint32(limits.maxRate),
        .maxBandwidth = quint32(limits.maxBandwidth),
    });
}

} // namespace muster
