#include "ConnectionManager.h"

namespace muster {
namespace {

constexpr Duration Linger = 1s;

// What one turn writes. Once the bytes are used up, each link still gets a little.
constexpr qsizetype BytesInATurn = 2 << 20;
constexpr qsizetype LargestWrite = 1 << 20;
constexpr qsizetype SmallestWrite = 16 << 10;
constexpr qsizetype ListWritesInATurn = 256;
constexpr std::size_t BlocksFreedInATurn = 32;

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
    connection.capture = nullptr;
    connection.setReading(true);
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

void ConnectionManager::discardAll()
{
    m_shared.writeQueue.clear();
    m_connections.clear();
}

void ConnectionManager::writeAll(const std::function<void(ClientConnection &)> &written)
{
    // A busy server's turns are long, so its lists need more of each.
    for (qsizetype left = std::max<qsizetype>(ListWritesInATurn, std::ssize(m_shared.writeQueue));
         left > 0 && !m_shared.listQueue.empty(); --left, m_shared.listQueue.pop_front()) {
        if (ClientConnection *connection = find(m_shared.listQueue.front()))
            connection->scheduleWrite();
    }

    m_writing.swap(m_shared.writeQueue);
    qsizetype bytesLeft = BytesInATurn;
    for (ClientConnection *connection : m_writing) {
        bytesLeft -= connection->write(std::clamp(bytesLeft, SmallestWrite, LargestWrite));
        if (connection->phase() == ClientConnection::Phase::Gone) {
            connection->scrapLastLog(m_scrap);
            m_connections.erase(connection->welcomeId());
        } else {
            written(*connection);
        }
    }
    m_writing.clear();
    m_scrap.resize(m_scrap.size() - std::min(m_scrap.size(), BlocksFreedInATurn));
}

} // namespace muster
