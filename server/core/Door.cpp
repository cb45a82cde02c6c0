#include "Door.h"

#include "util/Text.h"

namespace muster {
namespace {

using namespace Qt::StringLiterals;

constexpr Duration HoldTime = 1s;
constexpr Duration TicketTime = 5s;
constexpr qint64 MaxWaitingPerAddress = 16;

/// A resume costs the client a few bytes, and the server a copy of the whole backlog.
Rate replayRate(const Limits &limits)
{
    return {limits.maxBandwidth > 0 ? double(1 << 20) : 0, 8s};
}

wire::Goodbye serverFull(bool resumable)
{
    return {CloseReason::ServerFull, u"The server has no room for another session from here"_s, resumable};
}

} // namespace

void Door::greet(ClientConnection &connection)
{
    if (m_state.bans->find(connection.remote()))
        return m_lifecycle.close(connection, {CloseReason::Banned, u"This address is banned"_s});
    // Resumable, since this one may have come to resume.
    if (isCrowded(connection.remote()))
        return m_lifecycle.close(connection, serverFull(true));

    connection.send(wire::Welcome{connection.welcomeId()});
    if (const std::optional<CloseReason> obstacle = obstacleFor(connection.remote()))
        hold(connection, *obstacle, HoldTime);
    else if (m_state.checkTicket)
        hold(connection, CloseReason::Unauthorized, TicketTime);
    else
        m_state.lists.showPlain(m_lifecycle.startSession(connection));
}

void Door::awaitResume(ClientConnection &connection)
{
    hold(connection, CloseReason::ServerFull, HoldTime);
}

void Door::handle(ClientConnection &connection, const wire::Hello &hello)
{
    if (hello.version < wire::ProtocolVersion)
        m_lifecycle.close(connection, {CloseReason::Version, u"Hello needs protocol version 2 or later"_s});
    else if (hello.token.isEmpty())
        logIn(connection, hello);
    else if (!m_state.neighbours->takeResume(connection, hello))
        resume(connection, hello);

    if (connection.session()) {
        m_state.lists.watch(*connection.session(), hello.watch);
        m_lifecycle.watchOver(connection);
    }
}

void Door::turnAway(ClientConnection &connection)
{
    if (connection.heldFor == CloseReason::Draining)
        m_lifecycle.close(
            connection, {CloseReason::Draining, u"The server is about to stop, and takes no new sessions"_s});
    else if (connection.heldFor == CloseReason::Unauthorized)
        m_lifecycle.close(connection, {CloseReason::Unauthorized, u"No ticket was given"_s});
    else
        m_lifecycle.close(connection, serverFull(false));
}

void Door::hold(ClientConnection &connection, CloseReason reason, Duration time)
{
    connection.heldFor = reason;
    connection.heldUntil = m_state.now + time;
    m_state.connections.wakeBy(connection, connection.heldUntil);
}

/// What keeps a new session out, whoever it is.
std::optional<CloseReason> Door::obstacleFor(const RemoteKey &remote) const
{
    if (m_state.rooms.isDraining())
        return CloseReason::Draining;
    return isFull(remote) ? std::optional(CloseReason::ServerFull) : std::nullopt;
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
    if (const auto obstacle = connection.session() ? std::nullopt : obstacleFor(connection.remote())) {
        connection.heldFor = *obstacle;
        return turnAway(connection);
    }
    const Result<Identity> identity = identify(hello);
    if (!identity)
        return m_lifecycle.close(connection, {CloseReason::Unauthorized, identity.problem()});

    Session &session = connection.session() ? *connection.session() : m_lifecycle.startSession(connection);
    m_lifecycle.claimSubject(session, identity->subject);
    session.plain = false;
    session.name = identity->name.value_or(hello.name);
    session.secret = {m_state.random(), m_state.random()};
    if (session.standing == Session::Standing::Started)
        m_lifecycle.announce(session);
    m_lifecycle.confirm(session);
    acknowledge(connection, session);
}

Result<Identity> Door::identify(const wire::Hello &hello) const
{
    if (!m_state.checkTicket)
        return Identity();
    if (hello.ticket.isEmpty())
        return Failure{u"No ticket was given"_s};
    return m_state.checkTicket(hello.ticket);
}

void Door::resume(ClientConnection &connection, const wire::Hello &hello)
{
    Session *session = m_state.sessions.findByToken(hello.token);
    if (!session || !session->sent.canResumeFrom(hello.received)) {
        return m_lifecycle.refuseResume(
            connection,
            {CloseReason::ResumeRefused, session ? u"The count of received packets does not fit the session"_s
                                                 : u"The session has ended, or the token is unknown"_s});
    }
    // Taking over a live link needs no room; coming back from away does.
    if (session->isAway() && !connection.session() && isFull(connection.remote()))
        return m_lifecycle.close(connection, serverFull(true));
    if (session->replayAllowance.availableAt(replayRate(m_state.limits), 0) > m_state.now)
        return m_lifecycle.refuseResume(connection,
                                        {CloseReason::TooFast, u"Too much was replayed lately"_s, true});

    connection.tap = m_state.tapOf(session->id);
    if (connection.tap)
        connection.tap->resumedBy(wire::encode(hello));
    session->sent.resumeFrom(hello.received, &m_state.connections.scrap());
    session->lastAck = hello.received;
    session->replayAllowance.spend(replayRate(m_state.limits), double(session->sent.unacknowledgedBytes()),
                                   m_state.now);
    acknowledge(connection, *session);
    m_lifecycle.resume(*session, connection);
}

void Door::acknowledge(ClientConnection &connection, Session &session)
{
    const Limits &limits = m_state.limits;
    connection.send(wire::HelloAck{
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
