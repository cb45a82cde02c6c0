#include "net/QtNetwork.h"

#include "net/StreamTransport.h"

#include <QCoreApplication>

#include <sys/timerfd.h>
#include <unistd.h>

namespace muster::bench {

class QtNetwork::TransportStream final : public Stream
{
public:
    TransportStream(QtNetwork &network, const Endpoint &server, Handler &handler)
        : m_network(network), m_handler(handler),
          m_transport(network.m_platform.newStream(server), [this] { markReady(); })
    {
    }

    QString problem() const override { return m_transport.failure().value_or(QString()) + u'.'; }

    std::optional<QByteArrayView> read() override
    {
        m_network.m_buffer = m_transport.read();
        if (m_transport.failure() && m_network.m_buffer.isEmpty())
            return std::nullopt;
        if (m_transport.failure())
            markReady();
        return m_network.m_buffer;
    }

    qsizetype write(QByteArrayView bytes) override
    {
        m_transport.write(bytes);
        return bytes.size();
    }

private:
    void markReady() { m_network.m_ready.push_back(&m_handler); }

    QtNetwork &m_network;
    Handler &m_handler;
    sdk::StreamTransport m_transport;
};

QtNetwork::QtNetwork(const QList<Endpoint> &servers, const QString &caFile) : m_servers(servers)
{
    for (const Endpoint &server : servers) {
        if (const std::optional<Failure> failure = m_platform.prepare(server, caFile))
            throw Failure{failure->text + u'.'};
    }
    const int timer = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC);
    if (timer < 0)
        throw Failure{QStringLiteral("Cannot make a timer: %1.").arg(qt_error_string(errno))};
    m_alarm.setSocket(timer);
    m_alarm.setEnabled(true);
}

QtNetwork::~QtNetwork()
{
    m_alarm.setEnabled(false);
    close(int(m_alarm.socket()));
}

std::unique_ptr<Stream> QtNetwork::dial(int player, Handler &handler)
{
    return std::make_unique<TransportStream>(*this, m_servers.at(player % m_servers.size()), handler);
}

void QtNetwork::wait(Duration longest)
{
    const bool mayWait = longest > 0s && m_ready.empty();
    if (mayWait) {
        const itimerspec alarm{.it_value = {longest / 1s, longest % 1s / 1ns}};
        timerfd_settime(int(m_alarm.socket()), 0, &alarm, nullptr);
    }
    QCoreApplication::processEvents(mayWait ? QEventLoop::WaitForMoreEvents : QEventLoop::AllEvents);
    QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    for (Handler *handler : std::exchange(m_ready, {}))
        handler->read();
}

} // namespace muster::bench
