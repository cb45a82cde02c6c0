#include "MetricsEndpoint.h"

#ifdef MUSTER_HAS_METRICS
#include "ScrapeListener.h"
#endif

namespace muster::metrics {

MetricsEndpoint::MetricsEndpoint(StatusSource source) : m_source(std::move(source)) {}

MetricsEndpoint::~MetricsEndpoint()
{
    m_thread.quit();
    m_thread.wait();
}

Result<QString> MetricsEndpoint::open([[maybe_unused]] Endpoint address)
{
#ifdef MUSTER_HAS_METRICS
    auto listener = std::make_unique<ScrapeListener>(m_source);
    const Result<Endpoint> bound = listener->open(address);
    if (!bound)
        return Failure{QStringLiteral("Cannot serve metrics. ") + bound.problem()};
    listener->moveToThread(&m_thread);
    QObject::connect(&m_thread, &QThread::finished, listener.release(), &QObject::deleteLater);
    m_thread.setObjectName("muster-metrics");
    m_thread.start();
    address.port = bound->port;
    return QStringLiteral("http://%1/metrics").arg(address.hostAndPort());
#else
    return Failure{QStringLiteral(MUSTER_LACKS_METRICS)};
#endif
}

} // namespace muster::metrics
