#pragma once

#include "CoreParts.h"
#include "wire/ConnectionPackets.h"

namespace muster {

/// The one path by which connections get and lose sessions, and by which sessions end. Each step tells the
/// rooms, the lists and the log.
class Lifecycle
{
public:
    explicit Lifecycle(CoreParts &parts) : m_parts(parts) {}

    /// Gives a connection a new plain session, with the id from its Welcome.
    Session &startSession(ClientConnection &connection);

    /// For a session whose connection has shown that it did not come to resume.
    void confirm(Session &session);

    /// When a session that stays silent next rises in standing, which confirmIfSilent() then does.
    Instant nextStandingAt(const Session &session) const;
    void confirmIfSilent(Session &session);

    /// Makes `session` the one login of a ticket's subject, if there is one, by ending the older.
    void claimSubject(Session &session, const std::string &subject);
    void endLoginOf(const std::string &subject);

    /// Tells the lists and the other nodes of a session's name and presence.
    void announce(const Session &session);

    /// Closes a connection that came to resume. A resumable Goodbye tells it to try again.
    void refuseResume(ClientConnection &connection, const wire::Goodbye &goodbye);

    /// The connection gives up the session from its Welcome for one that another node has.
    void startTunnel(ClientConnection &connection);

    /// Closes a tunnelled connection, which has had its Goodbye from the other node.
    void hangUp(ClientConnection &connection) { release(connection, {CloseReason::LinkLost}); }

    /// Moves `session` to `connection`, from its old link if it still has one. If it was away, its room is to
    /// be told with tellRoomOfReturn() before it makes a request.
    void resume(Session &session, ClientConnection &connection);
    void tellRoomOfReturn(Session &session);

    /// The same for a client that has lost its counts. The session's start again, and it gets a new token.
    /// `offered` is the token that the client had, if any.
    void rejoin(Session &session, ClientConnection &connection, ByteView offered);

    /// Packets for a session that has rejoined are queued from here on: the description of its room is next.
    void startFeeding(SessionId id);

    /// The session's client has shown that it has the new token.
    void retireFormerToken(Session &session);

    /// For an away session whose time has come. It ends, unless its room holds its seat.
    void expire(Session &session);

    /// For a session that has been restored.
    void tellOfRestart(Session &session);

    /// Asks the room of a session that has missed some of its state, and can take it now, for the whole.
    void catchUpOnState(Session &session);

    /// Says Goodbye and closes. The session goes away if the Goodbye is resumable and it can resume, and
    /// otherwise ends.
    void close(ClientConnection &connection, wire::Goodbye goodbye);

    /// The peer closed, or the link failed.
    void lose(ClientConnection &connection);

    /// Ends a session, connected or away.
    void end(Session &session, CloseReason reason, const std::string &text);

    /// Ends the sessions that Delivery found too far behind.
    void endSlowReaders();

    /// When a version 2 connection is next due a Ping.
    Instant nextPingAt(const ClientConnection &connection) const;

    /// Makes sure that an open connection is looked at when its next Ack, Ping or timeout is due.
    void watchOver(ClientConnection &connection);

private:
    void take(Session &session, ClientConnection &connection, const wire::Goodbye &toOldLink);
    void record(const Session &session);
    Duration seatHoldOf(const Session &session) const;
    bool holdSeat(Session &session);
    bool canResume(const Session *session) const;
    void release(ClientConnection &connection, const wire::Goodbye &why);
    void dropPlaceholder(ClientConnection &connection, const wire::Goodbye &why);
    void tellRoom(const Session &session, bool away, bool keepsRole = false);
    void detach(Session &session);
    void suspend(Session &session, const wire::Goodbye &why);
    void remove(Session &session, CloseReason reason);
    void report(admin::Event::Kind kind, const Session &session, const wire::Goodbye &why = {}) const;

    CoreParts &m_parts;
};

} // namespace muster
