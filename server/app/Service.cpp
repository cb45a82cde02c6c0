#include "Service.h"

#include "Exposure.h"
#include "Log.h"
#include "Options.h"
#include "TicketFiles.h"
#include "cli/Process.h"

namespace muster {
namespace {

using namespace Qt::StringLiterals;

void claimDescriptors(Options &options)
{
    const Limits &limits = options.server.limits;
    const qint64 wanted = limits.maxSessions;
    const qint64 descriptors = cli::descriptorLimit();
    fitToDescriptors(options, descriptors);
    if (limits.maxSessions < wanted) {
        qCWarning(lcServer,
                  "max-sessions is lowered from %lld to %lld: the limit on open files is %lld (ulimit -n)",
                  wanted, limits.maxSessions, descriptors);
    }
}

} // namespace

Result<std::unique_ptr<Service>> Service::open(Options options)
{
    const Result<TicketCheck> checkTicket = loadTicketCheck(options);
    if (!checkTicket)
        return Failure{checkTicket.problem()};
    options.server.checkTicket = *checkTicket;
    claimDescriptors(options);
    if (options.ignoresAddress)
        qCWarning(lcServer, "host and port are ignored beside listen: write them in its URL");

    std::unique_ptr<Service> service(new Service(options));
    if (const std::optional<Failure> failure = service->openOperatorPorts(options))
        return *failure;
    return service;
}

Service::Service(const Options &options)
    : m_server(options.server), m_admin(std::in_place, m_server, options.admin),
      m_metrics(std::in_place, [this] { return m_server.status(); })
{
    const auto warn = [settings = options.server](const QStringList &urls) {
        if (const QString warning = exposureWarning(urls, settings); !warning.isEmpty())
            qCWarning(lcServer).noquote() << warning;
    };
    connect(&m_server, &ServerThread::listening, this, warn, Qt::SingleShotConnection);
}

Service::~Service()
{
    close();
}

void Service::close()
{
    m_metrics.reset();
    m_admin.reset();
    m_server.finish();
}

std::optional<Failure> Service::openOperatorPorts(const Options &options)
{
    const Result<QString> adminUrl = m_admin->start();
    if (!adminUrl)
        return Failure{adminUrl.problem()};
    if (!adminUrl->isEmpty())
        m_operatorLines.append(u"admin on "_s + *adminUrl);

    if (!options.metricsPort)
        return std::nullopt;
    const Result<QString> metricsUrl = m_metrics->open({options.metricsHost, *options.metricsPort});
    if (!metricsUrl)
        return Failure{metricsUrl.problem()};
    m_operatorLines.append(u"metrics on "_s + *metricsUrl);
    if (const QString warning = metricsExposureWarning(options.metricsHost); !warning.isEmpty())
        qCWarning(lcServer).noquote() << warning;
    return std::nullopt;
}

void Service::reload()
{
    const QList<Failure> failures = m_server.reload() + m_admin->reload();
    for (const Failure &failure : failures)
        qCWarning(lcServer).noquote() << "not reloaded, so it stays as it was:" << failure.text;
    if (failures.isEmpty())
        qCInfo(lcServer, "reloaded");
}

} // namespace muster
