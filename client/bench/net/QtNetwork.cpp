#include "net/QtNetwork.h"

#include <QCoreApplication>

#include <sys/timerfd.h>
#include <unistd.h>

namespace muster::bench {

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

std::unique_ptr<Transport> QtNetwork::dial(int player, Handler &handler)
{
    return m_platform.dial(m_servers.at(player % m_servers.size()),
                           [this, &handler] { m_ready.push_back(&handler); });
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
