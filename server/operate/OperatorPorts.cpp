#include "OperatorPorts.h"

#include "Exposure.h"
#include "ServerThread.h"

namespace muster {

using namespace Qt::StringLiterals;

qint64 AdminSettings::descriptors() const
{
    constexpr qint64 ListenerAndNewcomer = 2;
    return (listen ? 2 : 1) * (AdminPool::MaxWaiting + AdminPool::MaxAttached + ListenerAndNewcomer);
}

OperatorPorts::OperatorPorts(ServerThread &server, AdminSettings settings)
    : m_settings(std::move(settings)), m_local(server, m_settings),
      m_metrics([&server] { return server.status(); })
{
    connect(&server, &ServerThread::listening, this, [this, &server] { m_local.open(server.status().port); });
    if (m_settings.listen)
        m_network.emplace(server, *m_settings.listen, m_settings);
}

std::optional<Failure> OperatorPorts::open()
{
    if (m_network) {
        const Result<Endpoint> bound = m_network->open();
        if (!bound)
            return Failure{bound.problem()};
        m_urls[u"admin"_s] = bound->url();
    }
    if (m_settings.metricsPort) {
        const Result<QString> url = m_metrics.open({m_settings.metricsHost, *m_settings.metricsPort});
        if (!url)
            return Failure{url.problem()};
        m_urls[u"metrics"_s] = *url;
        if (const QString warning = metricsExposureWarning(m_settings.metricsHost); !warning.isEmpty())
            qCWarning(lcServer).noquote() << warning;
    }
    return std::nullopt;
}

} // namespace muster
