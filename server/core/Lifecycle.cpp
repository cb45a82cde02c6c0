#include "Lifecycle.h"

#include "text/Text.h"

namespace muster {

using Kind = admin::Event::Kind;
using Phase = ClientConnection::Phase;
using Standing = Session::Standing;

Session &Lifecycle::startSession(ClientConnection &connection)
{
    Session &session = m_parts.sessions.create(connection.welcomeId(), m_parts.now);
    m_parts.sessions.attach(session, connection);
    connection.enterPhase(Phase::Open);
    watchOver(connection);
    return session;
}

void Lifecycle::confirm(Session &session)
{
    if (std::exchange(session.standing, Standing::Started) == Standing::Started)
        return;
    announce(session);
    ++m_parts.state.totals.sessions;
    report(Kind::Joined, session);
}

Instant Lifecycle::nextStandingAt(const Session &session) const
{
    // The protocol gives the lists 100 ms, which is too little only for a Hello that must wait a round trip.
    const bool listsSoon =
        session.standing == Standing::New && !session.connection->link().opensWithRoundTrip();
    return session.standing == Standing::Started ? Never : session.startedAt + (listsSoon ? 50ms : 1s);
}

void Lifecycle::confirmIfSilent(Session &session)
{
    if (session.standing == Standing::New && nextStandingAt(session) <= m_parts.now) {
        session.standing = Standing::Listed;
        announce(session);
    }
    if (nextStandingAt(session) <= m_parts.now)
        confirm(session);
}

void Lifecycle::claimSubject(Session &session, const std::string &subject)
{
    if (subject.empty())
        return;
    endLoginOf(subject);
    session.subject = subject;
    m_parts.state.logins[subject] = session.id;
}

void Lifecycle::endLoginOf(const std::string &subject)
{
    if (Session *older = m_parts.sessions.find(m_parts.state.loginOf(subject)))
        end(*older, CloseReason::Replaced, "The same account logged in again");
}

void Lifecycle::announce(const Session &session)
{
    m_parts.lists.setEntry({session.id, session.isAway(), session.name});
    m_parts.remoteNodes->sessionChanged(session);
}

void Lifecycle::refuseResume(ClientConnection &connection, const wire::Goodbye &goodbye)
{
    dropPlaceholder(connection, goodbye);
    close(connection, goodbye);
}

void Lifecycle::startTunnel(ClientConnection &connection)
{
    dropPlaceholder(connection, {CloseReason::Replaced, "It resumed a session of another node"});
    connection.tunnelled = true;
    connection.enterPhase(Phase::Open);
}

void Lifecycle::resume(Session &session, ClientConnection &connection)
{
    dropPlaceholder(connection,
                    {CloseReason::Replaced, "It resumed session " + std::to_string(quint64(session.id))});
    const bool wasAway = session.isAway();
    if (!wasAway) {
        ClientConnection &old = *session.connection;
        detach(session);
        close(old, {CloseReason::Replaced, "The session was resumed on another link", true});
    }

    m_parts.sessions.attach(session, connection);
    connection.enterPhase(Phase::Open);
    if (wasAway) {
        announce(session);
        session.roomAwaitsReturn = true;
    }
    session.stateFeed.miss();
    catchUpOnState(session);
    ++m_parts.state.totals.resumes;
    report(Kind::Resumed, session);
}

void Lifecycle::tellRoomOfReturn(Session &session)
{
    session.roomAwaitsReturn = false;
    tellRoom(session, false);
}

void Lifecycle::catchUpOnState(Session &session)
{
    if (!session.connection->isBehind() && session.stateFeed.takeNeed()
        && !m_parts.remoteNodes->takeStateRequest(session.id))
        m_parts.rooms.resendState(session.id);
}

void Lifecycle::close(ClientConnection &connection, wire::Goodbye goodbye)
{
    if (connection.isClosing())
        return;
    if (connection.session())
        goodbye.resumable = goodbye.resumable && canResume(connection.session());
    else if (connection.tunnelled && goodbye.reason == CloseReason::Shutdown)
        goodbye.resumable = true; // Its session lives on.
    // What is queued goes first, unless it will be replayed or is itself the trouble.
    connection.sendGoodbye(goodbye, !goodbye.resumable && goodbye.reason != CloseReason::SlowReader);
    release(connection, goodbye);
}

void Lifecycle::lose(ClientConnection &connection)
{
    if (!connection.isClosing())
        release(connection, {CloseReason::LinkLost, {}, canResume(connection.session())});
    m_parts.connections.drop(connection);
}

void Lifecycle::end(Session &session, CloseReason reason, const std::string &text)
{
    if (session.connection) {
        close(*session.connection, {reason, text});
    } else {
        report(Kind::Left, session, {reason, text});
        remove(session, reason);
    }
}

void Lifecycle::endSlowReaders()
{
    while (m_parts.delivery.hasOverflow()) {
        for (const SessionId id : m_parts.delivery.takeOverflowed()) {
            if (Session *session = m_parts.sessions.find(id))
                end(*session, CloseReason::SlowReader,
                    std::to_string(session->backlog) + " bytes were unread or unacknowledged");
        }
    }
}

Instant Lifecycle::nextPingAt(const ClientConnection &connection) const
{
    // A client whose own Ping waits among its requests would hear nothing.
    const bool pingsAnyway = m_parts.measuringRoundTrips || connection.inbound.isWaiting();
    const Instant heard = pingsAnyway ? Instant() : connection.lastHeardAt();
    return std::max(connection.heartbeat.lastPingAt(), heard) + m_parts.limits.idleTimeout / 3;
}

void Lifecycle::watchOver(ClientConnection &connection)
{
    const Session &session = *connection.session();
    // A timeout that has passed waits for the server to catch up with its input.
    Instant next =
        std::max(connection.lastHeardAt() + m_parts.limits.idleTimeout, m_parts.lateness.caughtUpAt());
    next = std::min(next, nextStandingAt(session));
    if (!session.plain)
        next = std::min({next, session.received.ackDue(), nextPingAt(connection)});
    m_parts.connections.wakeBy(connection, next);
}

bool Lifecycle::canResume(const Session *session) const
{
    return session && !session->plain && !session->overflowed && m_parts.limits.resumeWindow > 0s;
}

void Lifecycle::release(ClientConnection &connection, const wire::Goodbye &why)
{
    if (connection.phase() == Phase::Held)
        m_parts.report(
            {Kind::Refused, {}, {}, connection.remote().toString(), why.reason, toQString(why.text)});
    ++m_parts.state.closes[why.reason];
    m_parts.connections.startClosing(connection, m_parts.now);

    if (connection.tunnelled)
        m_parts.remoteNodes->tunnelEnded(connection);

    Session *session = connection.session();
    if (!session)
        return;
    confirm(*session);
    detach(*session);
    if (why.resumable)
        suspend(*session, why);
    else
        end(*session, why.reason, why.text);
}

/// A connection that resumes may have been given a session with its Welcome.
void Lifecycle::dropPlaceholder(ClientConnection &connection, const wire::Goodbye &why)
{
    if (Session *placeholder = connection.session()) {
        if (placeholder->standing == Standing::Started)
            report(Kind::Left, *placeholder, why);
        else
            connection.enterPhase(Phase::Held);
        if (connection.capture == m_parts.captureOf(placeholder->id))
            connection.capture = nullptr;
        detach(*placeholder);
        remove(*placeholder, CloseReason::Replaced);
    }
}

void Lifecycle::tellRoom(const Session &session, bool away)
{
    if (!m_parts.remoteNodes->takeAway(session.id, away))
        m_parts.rooms.setAway(session.id, away);
}

void Lifecycle::detach(Session &session)
{
    m_parts.lists.watch(session, {});
    m_parts.sessions.detach(session);
    m_parts.delivery.recount(session);
}

void Lifecycle::suspend(Session &session, const wire::Goodbye &why)
{
    m_parts.sessions.startWaiting(session, m_parts.now + m_parts.limits.resumeWindow);
    announce(session);
    if (!std::exchange(session.roomAwaitsReturn, false))
        tellRoom(session, true);
    report(Kind::Away, session, why);
    if (Session *oldest = m_parts.sessions.surplusAway(m_parts.limits, session.remote))
        end(*oldest, CloseReason::LinkLost, "Too many sessions are away");
}

void Lifecycle::remove(Session &session, CloseReason reason)
{
    const SessionId id = session.id;
    m_parts.state.logins.erase(session.subject);
    m_parts.delivery.forget(session);
    session.sent.scrapAll(m_parts.connections.scrap());
    m_parts.sessions.remove(session);
    m_parts.lists.removeSession(id);
    m_parts.remoteNodes->sessionEnded(id);
    if (!m_parts.remoteNodes->takeDeparture(id, reason))
        m_parts.rooms.sessionEnded(id, reason);
}

void Lifecycle::report(Kind kind, const Session &session, const wire::Goodbye &why) const
{
    admin::Event event{kind,       session.id,         toQString(session.name), session.remote.toString(),
                       why.reason, toQString(why.text)};
    if (PacketCapture *capture = m_parts.captureOf(session.id))
        capture->note(admin::describe(event));
    m_parts.report(std::move(event));
}

} // namespace muster
