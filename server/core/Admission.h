#pragma once

#include "Lifecycle.h"

namespace muster {

/// Decides who gets in: new connections, Hello, resumes and rejoins.
class Admission
{
public:
    Admission(CoreParts &parts, Lifecycle &lifecycle) : m_parts(parts), m_lifecycle(lifecycle) {}

    /// Welcomes a new connection and gives it a session, holds it, or turns it away.
    void greet(ClientConnection &connection);

    /// For a connection that another node has welcomed.
    void awaitResume(ClientConnection &connection);

    /// Whether a held connection's first packet must wait for Core::ticketChecked().
    bool awaitsVerdict(ClientConnection &connection, const wire::Frame &first) const;

    /// For a Hello that is the connection's first packet.
    void handle(ClientConnection &connection, const wire::Hello &hello);

    /// For a held connection that sent something else, or nothing in time.
    void turnAway(ClientConnection &connection);

private:
    void hold(ClientConnection &connection, CloseReason reason, Duration time);
    std::optional<CloseReason> obstacleFor(const RemoteKey &remote) const;
    Result<Identity> identify(ClientConnection &connection) const;
    bool isFull(const RemoteKey &remote) const;
    bool isCrowded(const RemoteKey &remote) const;
    void logIn(ClientConnection &connection, const wire::Hello &hello);
    bool takeByAccount(ClientConnection &connection, const wire::Hello &hello);
    void takeByToken(ClientConnection &connection, const wire::Hello &hello);
    bool letsBack(ClientConnection &connection, const Session &session, const wire::Hello &hello);
    void resume(ClientConnection &connection, Session &session, const wire::Hello &hello);
    void rejoin(ClientConnection &connection, Session &session, const wire::Hello &hello);
    void acknowledge(ClientConnection &connection, Session &session, wire::Arrival how);

    CoreParts &m_parts;
    Lifecycle &m_lifecycle;
};

} // namespace muster
