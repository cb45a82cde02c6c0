#pragma once

#include "AdminPool.h"

namespace muster {

class LocalListener;
class NetworkListener;

/// Serves muster-monitor and muster-ctl, on the server's owning thread, where they cannot delay the players.
/// Make it before the server starts, since the local socket follows the first game port; destroy it first.
class AdminServer : public QObject
{
    Q_OBJECT

public:
    AdminServer(ServerThread &server, const AdminSettings &settings);
    ~AdminServer() override;

    /// Opens AdminSettings::listen and returns its URL, which is empty without one.
    Result<QString> start();

    /// Reads the token and the certificate again, and returns what failed and so stays as it was.
    QList<Failure> reload();

private:
    std::unique_ptr<LocalListener> m_local;
    std::unique_ptr<NetworkListener> m_network;
};

} // namespace muster
