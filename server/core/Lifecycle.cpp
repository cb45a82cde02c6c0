#include "Lifecycle.h"

#include "util/Text.h"

namespace muster {

using namespace Qt::StringLiterals;
using Kind = admin::Event::Kind;
using Phase = ClientConnection::Phase;
using Standing = Session::Standing;

Session &Lifecycle::startSession(ClientConnection &connection)
{
    Session &session = m_state.sessions.create(connection.welcomeId(), m_state.now);
    m_state.sessions.attach(session, connection);
    connection.enterPhase(Phase::Open);
    watchOver(connection);
    return session;
}

void Lifecycle::confirm(Session &session)
{
    if (std::exchange(session.standing, Standing::Started) == Standing::Started)
        return;
    announce(session);
    ++m_state.totals.sessions;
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
    if (session.standing == Standing::New && nextStandingAt(session) <= m_state.now) {
        session.standing = Standing::Listed;
        announce(session);
    }
    if (nextStandingAt(session) <= m_state.now)
        confirm(session);
}

void Lifecycle::claimSubject(Session &session, const QString &subject)
{
    if (subject.isEmpty())
        return;
    endLoginOf(subject);
    session.subject = subject;
    m_state.logins.insert(subject, session.id);
}

void Lifecycle::endLoginOf(const QString &subject)
{
    if (Session *older = m_state.sessions.find(m_state.logins.value(subject)))
        end(*older, CloseReason::Replaced, u"The same account logged in again"_s);
}

void Lifecycle::announce(const Session &session)
{
    m_state.lists.setEntry({session.id, session.isAway(), session.name});
    m_state.neighbours->sessionChanged(session);
}

void Lifecycle::refuseResume(ClientConnection &connection, const wire::Goodbye &goodbye)
{
    dropPlaceholder(connection, goodbye);
    close(connection, goodbye);
}

void Lifecycle::startTunnel(ClientConnection &connection)
{
    dropPlaceholder(connection, {CloseReason::Replaced, u"It resumed a session of another node"_s});
    connection.tunnelled = true;
    connection.enterPhase(Phase::Open);
}

void Lifecycle::resume(Session &session, ClientConnection &connection)
{
    dropPlaceholder(connection, {CloseReason::Replaced, u"It resumed session "_s + toString(session.id)});
    const bool wasAway = session.isAway();
    if (!wasAway) {
        ClientConnection &old = *session.connection;
        detach(session);
        close(old, {CloseReason::Replaced, u"The session was resumed on another link"_s, true});
    }

    m_state.sessions.attach(session, connection);
    connection.enterPhase(Phase::Open);
    if (wasAway) {
        announce(session);
        session.roomAwaitsReturn = true;
    }
    ++m_state.totals.resumes;
    report(Kind::Resumed, session);
}

void Lifecycle::tellRoomOfReturn(Session &session)
{
    session.roomAwaitsReturn = false;
    tellRoom(session, false);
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
    m_state.connections.drop(connection);
}

void Lifecycle::end(Session &session, CloseReason reason, const QString &text)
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
    while (m_state.delivery.hasOverflow()) {
        for (const SessionId id : m_state.delivery.takeOverflowed()) {
            if (Session *session = m_state.sessions.find(id))
                end(*session, CloseReason::SlowReader,
                    u"%1 bytes were unread or unacknowledged"_s.arg(session->backlog));
        }
    }
}

Instant Lifecycle::nextPingAt(const ClientConnection &connection) const
{
    // A client whose own Ping waits among its requests would hear nothing.
    const bool pingsAnyway = m_state.measuringRoundTrips || connection.inbound.isWaiting();
    const Instant heard = pingsAnyway ? Instant() : connection.lastHeardAt();
    return std::max(connection.heartbeat.lastPingAt(), heard) + m_state.limits.idleTimeout / 3;
}

void Lifecycle::watchOver(ClientConnection &connection)
{
    const Session &session = *connection.session();
    // A timeout that has passed waits for the server to catch up with its input.
    Instant next =
        std::max(connection.lastHeardAt() + m_state.limits.idleTimeout, m_state.lateness.caughtUpAt());
    next = std::min(next, nextStandingAt(session));
    if (!session.plain)
        next = std::min({next, session.received.ackDue(), nextPingAt(connection)});
    m_state.connections.wakeBy(connection, next);
}

bool Lifecycle::canResume(const Session *session) const
{
    return session && !session->plain && !session->overflowed && m_state.limits.resumeWindow > 0s;
}

void Lifecycle::release(ClientConnection &connection, const wire::Goodbye &why)
{
    if (connection.phase() == Phase::Held)
        m_state.report({Kind::Refused, {}, {}, connection.remote().toString(), why.reason, why.text});
    ++m_state.closes[why.reason];
    m_state.connections.startClosing(connection, m_state.now);

    if (connection.tunnelled)
        m_state.neighbours->tunnelEnded(connection);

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
        if (connection.tap == m_state.tapOf(placeholder->id))
            connection.tap = nullptr;
        detach(*placeholder);
        remove(*placeholder, CloseReason::Replaced);
    }
}

void Lifecycle::tellRoom(const Session &session, bool away)
{
    if (!m_state.neighbours->takeAway(session.id, away))
        m_state.rooms.setAway(session.id, away);
}

void Lifecycle::detach(Session &session)
{
    m_state.lists.watch(session, {});
    m_state.sessions.detach(session);
    m_state.delivery.recount(session);
}

void Lifecycle::suspend(Session &session, const wire::Goodbye &why)
{
    m_state.sessions.startWaiting(session, m_state.now + m_state.limits.resumeWindow);
    announce(session);
    if (!std::exchange(session.roomAwaitsReturn, false))
        tellRoom(session, true);
    report(Kind::Away, session, why);
    if (Session *oldest = m_state.sessions.surplusAway(m_state.limits, session.remote))
        end(*oldest, CloseReason::LinkLost, u"Too many sessions are away"_s);
}

void Lifecycle::remove(Session &session, CloseReason reason)
{
    const SessionId id = session.id;
    m_state.logins.remove(session.subject);
    m_state.delivery.forget(session);
    session.sent.scrapAll(m_state.connections.scrap());
    m_state.sessions.remove(session);
    m_state.lists.removeSession(id);
    m_state.neighbours->sessionEnded(id);
    if (!m_state.neighbours->takeDeparture(id, reason))
        m_state.rooms.sessionEnded(id, reason);
}

void Lifecycle::report(Kind kind, const Session &session, const wire::Goodbye &why) const
{
    admin::Event event{kind, session.id, session.name, session.remoteText, why.reason, why.text};
    if (Tap *tap = m_state.tapOf(session.id))
        tap->note(admin::describe(event));
    m_state.report(std::move(event));
}

} // namespace muster
