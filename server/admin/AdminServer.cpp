#include "AdminServer.h"

#include "LocalListener.h"
#include "NetworkListener.h"
#include "ServerThread.h"

namespace muster {

qint64 AdminSettings::descriptors() const
{
    constexpr qint64 ListenerAndNewcomer = 2;
    return (listen ? 2 : 1) * (AdminPool::MaxWaiting + AdminPool::MaxAttached + ListenerAndNewcomer);
}

AdminServer::AdminServer(ServerThread &server, const AdminSettings &settings)
    : m_local(std::make_unique<LocalListener>(server, settings))
{
    connect(&server, &ServerThread::listening, this,
            [this, &server] { m_local->open(server.status().port); });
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

} // namespace muster
