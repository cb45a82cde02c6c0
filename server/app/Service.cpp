#include "Service.h"

#include "Exposure.h"
#include "Log.h"
#include "cli/CommandLine.h"

#include <utility>

namespace muster {

using namespace Qt::StringLiterals;

Service::Service(const Options &options)
    : m_options(options), m_server(options.server), m_admin(m_server, options.admin),
      m_metrics([this] { return m_server.status(); })
{
    connect(&m_server, &Server::listening, this, &Service::announce);
}

// Players get their Goodbye first, because the metrics port takes a second or two to close.
Service::~Service()
{
    m_server.stop();
}

std::optional<Failure> Service::openOperatorPorts()
{
    const Result<QString> adminUrl = m_admin.start();
    if (!adminUrl)
        return Failure{adminUrl.problem()};
    if (!adminUrl->isEmpty())
        m_operatorLines.append(u"admin on "_s + *adminUrl);

    if (!m_options.metricsPort)
        return std::nullopt;
    const Result<QString> metricsUrl = m_metrics.open({m_options.metricsHost, *m_options.metricsPort});
    if (!metricsUrl)
        return Failure{metricsUrl.problem()};
    m_operatorLines.append(u"metrics on "_s + *metricsUrl);
    return std::nullopt;
}

void Service::reload()
{
    const QList<Failure> failures = m_server.reload() + m_admin.reload();
    for (const Failure &failure : failures)
        qCWarning(lcServer).noquote() << "not reloaded, so it stays as it was:" << failure.text;
    if (failures.isEmpty())
        qCInfo(lcServer, "reloaded");
}

void Service::announce(const QStringList &urls)
{
    for (const QString &url : urls)
        cli::printLine(u"listening on "_s + url);
    if (std::exchange(m_hasAnnounced, true))
        return;
    for (const QString &line : std::as_const(m_operatorLines))
        cli::printLine(line);
    if (const QString warning = exposureWarning(urls, m_options.server); !warning.isEmpty())
        qCWarning(lcServer).noquote() << warning;
}

} // namespace muster
