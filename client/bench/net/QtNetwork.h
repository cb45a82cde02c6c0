#pragma once

#include "net/Network.h"
#include "net/QtPlatform.h"

#include <QSocketNotifier>

#include <vector>

namespace muster::bench {

/// TLS and WebSocket: the SDK's own transports, on this thread's event dispatcher.
class QtNetwork final : public Network
{
public:
    /// `caFile` may be empty, for the system's authorities.
    QtNetwork(const QList<Endpoint> &servers, const QString &caFile);
    ~QtNetwork() override;
    Q_DISABLE_COPY_MOVE(QtNetwork)

    std::unique_ptr<Transport> dial(int player, Handler &handler) override;
    void wait(Duration longest) override;

private:
    QList<Endpoint> m_servers;
    /// Handlers throw, so they are called after Qt's event loop and never from inside it.
    std::vector<Handler *> m_ready;
    QSocketNotifier m_alarm{QSocketNotifier::Read}; ///< On a timerfd: Qt's timers count whole milliseconds.
    sdk::QtPlatform m_platform{nullptr};
};

} // namespace muster::bench
