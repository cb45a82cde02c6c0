#include "AdminPool.h"

#include "AdminConnection.h"

namespace muster {

using namespace Qt::StringLiterals;

void AdminPool::setToken(const QByteArray &token)
{
    if (std::exchange(m_token, token) == token)
        return;
    for (AdminConnection *connection : m_waiting + m_attached)
        connection->refuse(u"the token was changed"_s);
}

void AdminPool::add(std::unique_ptr<remote::Channel> channel, const QString &peer)
{
    if (m_waiting.size() == MaxWaiting)
        m_waiting.first()->refuse(u"more than %1 admin clients are logging in at once"_s.arg(MaxWaiting));
    m_waiting.append(open(std::move(channel), peer));
}

void AdminPool::turnAway(std::unique_ptr<remote::Channel> channel, const QString &peer, const QString &why)
{
    open(std::move(channel), peer)->refuse(why);
}

AdminConnection *AdminPool::open(std::unique_ptr<remote::Channel> channel, const QString &peer)
{
    auto *connection = new AdminConnection(m_server, std::move(channel), m_token, m_timeouts, this);
    connect(connection, &AdminConnection::admitted, this, [this, connection] { attach(connection); });
    connect(connection, &AdminConnection::ended, this, [this, connection, peer](const QString &refusal) {
        m_waiting.removeOne(connection);
        m_attached.removeOne(connection);
        if (!refusal.isEmpty() && m_refusalLines.take(Clock::now()))
            qCWarning(lcAdmin, "closed the admin connection from %s: %s", qPrintable(peer),
                      qPrintable(refusal));
    });
    return connection;
}

void AdminPool::attach(AdminConnection *connection)
{
    if (m_attached.size() == MaxAttached)
        return connection->refuse(u"%1 admin clients are attached already"_s.arg(MaxAttached));
    m_waiting.removeOne(connection);
    m_attached.append(connection);
}

} // namespace muster
