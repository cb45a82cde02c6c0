#pragma once

#include "AddressCounts.h"
#include "ClientConnection.h"
#include "Limits.h"
#include "wire/Deadlines.h"

#include <functional>
#include <unordered_map>

namespace muster {

/// Owns the connections and their deadlines. A connection is destroyed only in writeAll(), so nothing that
/// runs during a turn can be left holding a dead one.
class ConnectionManager
{
public:
    ConnectionManager(const Limits &limits, admin::Totals &totals) : m_limits(limits), m_shared{totals} {}

    ClientConnection &add(SessionId welcomeId, std::unique_ptr<Link> link, const RemoteKey &remote,
                          Instant now);

    /// Keeps the link a little longer, because closing it with input unread could destroy the Goodbye.
    void startClosing(ClientConnection &connection, Instant now);

    /// For a closing connection whose peer is gone or whose time is up.
    void drop(ClientConnection &connection);

    /// Brings the deadline forward. Putting it off is left to whoever takes it when due, so that a busy
    /// connection does not reorder the queue for each packet.
    void wakeBy(ClientConnection &connection, Instant deadline);
    ClientConnection *takeDue(Instant now);
    Instant nextDeadline() const { return m_deadlines.next(); }

    /// Writes once to each link that has something to send, then calls `written` for those that remain. Long
    /// replays, and lists for a large audience, are spread over several turns.
    void writeAll(const std::function<void(ClientConnection &)> &written);

    /// Destroys the connections, which must all have been dropped, without a last write.
    void discardAll();
    bool hasWrites() const
    {
        return !m_shared.writeQueue.empty() || !m_shared.listQueue.empty() || !m_scrap.empty();
    }

    /// Returning memory to the system takes time, so writeAll() frees a little of this in each turn.
    wire::ReplayLog::Scrap &scrap() { return m_scrap; }

    ClientConnection *find(SessionId welcomeId)
    {
        const auto found = m_connections.find(welcomeId);
        return found == m_connections.end() ? nullptr : &found->second;
    }
    std::unordered_map<SessionId, ClientConnection> &all() { return m_connections; }
    qint64 count() const { return std::ssize(m_connections); }

    /// Those pending or with a session.
    qint64 openCount() const { return m_openCount; }
    qint64 openFrom(const RemoteKey &remote) const { return m_openFrom.of(remote); }

private:
    const Limits &m_limits;
    std::unordered_map<SessionId, ClientConnection> m_connections;
    std::set<SessionId> m_closing;
    qint64 m_openCount = 0;
    AddressCounts m_openFrom;
    Deadlines<SessionId> m_deadlines;
    ClientConnection::Shared m_shared;
    std::vector<ClientConnection *> m_writing;
    wire::ReplayLog::Scrap m_scrap;
};

} // namespace muster
