#include "MetricsEndpoint.h"

#ifdef MUSTER_HAS_METRICS
#include "Families.h"

#include <QHostInfo>
#include <QNetworkProxy>
#include <QTcpServer>

#include <prometheus/collectable.h>
#include <prometheus/exposer.h>
#endif

namespace muster::metrics {

#ifdef MUSTER_HAS_METRICS

namespace {

using namespace Qt::StringLiterals;

class StatusCollectable : public prometheus::Collectable
{
public:
    explicit StatusCollectable(MetricsEndpoint::StatusSource source) : m_source(std::move(source)) {}
    std::vector<prometheus::MetricFamily> Collect() const override { return familiesOf(m_source()); }

private:
    MetricsEndpoint::StatusSource m_source;
};

/// For CivetWeb. A connection that says nothing holds a thread until the timeout.
std::vector<std::string> httpOptions(const Endpoint &address)
{
    return {"listening_ports",    address.hostAndPort().toStdString(),
            "num_threads",        "4",
            "connection_queue",   "8",
            "request_timeout_ms", "2000"};
}

/// The library does not say why it could not listen, so this tries the same.
QString whyNotAt(const Endpoint &address)
{
    const QHostInfo found = QHostInfo::fromName(address.host);
    if (found.addresses().isEmpty())
        return found.errorString();
    QTcpServer trial;
    trial.setProxy(QNetworkProxy::NoProxy);
    if (!trial.listen(found.addresses().first(), address.port))
        return trial.errorString();
    return u"CivetWeb refused the address; it may have been built without IPv6"_s;
}

} // namespace

struct MetricsEndpoint::Exposition {
    Exposition(const StatusSource &source, const Endpoint &address)
        : collectable(std::make_shared<StatusCollectable>(source)), exposer(httpOptions(address))
    {
        exposer.RegisterCollectable(collectable);
    }

    std::shared_ptr<prometheus::Collectable> collectable;
    prometheus::Exposer exposer;
};

Result<QString> MetricsEndpoint::open(Endpoint address)
{
    try {
        m_exposition = std::make_unique<Exposition>(m_source, address);
    } catch (const std::runtime_error &) {
        return Failure{u"Cannot serve metrics on %1: %2"_s.arg(address.hostAndPort(), whyNotAt(address))};
    }
    address.port = quint16(m_exposition->exposer.GetListeningPorts().front());
    return u"http://%1/metrics"_s.arg(address.hostAndPort());
}

#else

struct MetricsEndpoint::Exposition {
};

Result<QString> MetricsEndpoint::open(Endpoint)
{
    return Failure{QStringLiteral(MUSTER_LACKS_METRICS)};
}

#endif

MetricsEndpoint::MetricsEndpoint(StatusSource source) : m_source(std::move(source)) {}

MetricsEndpoint::~MetricsEndpoint() = default;

} // namespace muster::metrics
