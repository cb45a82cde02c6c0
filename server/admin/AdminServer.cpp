#include "AdminServer.h"

#include "Channel.h"
#include "LocalSocket.h"
#include "NetworkListener.h"
#include "ServerThread.h"

#include <QLocalServer>
#include <QLocalSocket>

namespace muster {

using namespace Qt::StringLiterals;

qint64 AdminSettings::descriptors() const
{
    constexpr qint64 ListenerAndNewcomer = 2;
    return (listen ? 2 : 1) * (AdminPool::MaxWaiting + AdminPool::MaxAttached + ListenerAndNewcomer);
}

AdminServer::AdminServer(ServerThread &server, const AdminSettings &settings)
    : m_localPool(server, settings.timeouts)
{
    connect(&server, &ServerThread::listening, this,
            [this, &server] { listenLocally(server.status().port); });
    if (settings.listen)
        m_network = std::make_unique<NetworkListener>(server, *settings.listen, settings);
}

AdminServer::~AdminServer() = default;

Result<QString> AdminServer::start()
{
    if (!m_network)
        return QString();
    const Result<Endpoint> bound = m_network->open();
    if (!bound)
        return Failure{bound.problem()};
    return bound->url();
}

QList<Failure> AdminServer::reload()
{
    return m_network ? m_network->load() : QList<Failure>();
}

void AdminServer::listenLocally(quint16 port)
{
    m_local = std::make_unique<QLocalServer>();
    connect(m_local.get(), &QLocalServer::newConnection, this, &AdminServer::acceptLocal);
    if (const std::optional<Failure> failure = remote::listenLocally(*m_local, port))
        qCWarning(lcAdmin, "cannot open the local admin socket: %s", qPrintable(failure->text));
}

void AdminServer::acceptLocal()
{
    while (std::unique_ptr<QLocalSocket> socket{m_local->nextPendingConnection()}) {
        const bool allowed = remote::mayAttach(*socket);
        auto channel = std::make_unique<remote::Channel>(std::move(socket));
        if (allowed)
            m_localPool.add(std::move(channel), u"this machine"_s);
        else
            m_localPool.turnAway(std::move(channel), u"this machine"_s, u"it belongs to another user"_s);
    }
}

} // namespace muster
