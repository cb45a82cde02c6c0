#include "ConnectionManager.h"

namespace muster {
namespace {

constexpr Duration Linger = 1s;

} // namespace

ClientConnection &ConnectionManager::add(SessionId welcomeId, std::unique_ptr<Link> link,
                                         const RemoteKey &remote, Instant now)
{
    ++m_openCount;
    m_openFrom.add(remote);
    // Lingering is a courtesy, and yields when descriptors run short.
    if (!m_closing.empty() && m_openCount + std::ssize(m_closing) > m_limits.maxConnections())
        drop(m_connections.at(*m_closing.begin()));
    return m_connections
        .try_emplace(welcomeId, welcomeId, std::move(link), remote, m_limits.maxPacket, m_shared, now)
        .first->second;
}

void ConnectionManager::startClosing(ClientConnection &connection, Instant now)
{
    --m_openCount;
    m_openFrom.remove(connection.remote());
    connection.tap = nullptr;
    m_closing.insert(connection.welcomeId());
    connection.enterPhase(ClientConnection::Phase::Closing);
    m_deadlines.remove(connection.welcomeId(), std::exchange(connection.deadline, Never));
    wakeBy(connection, now + Linger);
}

void ConnectionManager::drop(ClientConnection &connection)
{
    Q_ASSERT(connection.isClosing());
    m_closing.erase(connection.welcomeId());
    m_deadlines.remove(connection.welcomeId(), std::exchange(connection.deadline, Never));
    connection.enterPhase(ClientConnection::Phase::Gone);
}

void ConnectionManager::wakeBy(ClientConnection &connection, Instant deadline)
{
    if (deadline >= connection.deadline)
        return;
    m_deadlines.remove(connection.welcomeId(), std::exchange(connection.deadline, deadline));
    m_deadlines.add(connection.welcomeId(), deadline);
}

ClientConnection *ConnectionManager::takeDue(Instant now)
{
    const std::optional<SessionId> due = m_deadlines.takeDue(now);
    if (!due)
        return nullptr;
    ClientConnection &connection = m_connections.at(*due);
    connection.deadline = Never;
    return &connection;
}

void ConnectionManager::writeAll(const std::function<void(ClientConnection &)> &written)
{
    m_writing.swap(m_shared.writeQueue);
    for (ClientConnection *connection : m_writing) {
        connection->write();
        if (connection->phase() == ClientConnection::Phase::Gone)
            m_connections.erase(connection->welcomeId());
        else
            written(*connection);
    }
    m_writing.clear();
}

} // namespace muster
