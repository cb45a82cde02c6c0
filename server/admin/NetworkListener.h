#pragma once

#include "AdminPool.h"

#include <QSslConfiguration>
#include <QTcpServer>

namespace muster {

/// Accepts admin clients at --admin-listen, over TCP or TLS.
class NetworkListener : public QTcpServer
{
    Q_OBJECT

public:
    NetworkListener(Server &server, Endpoint endpoint, const AdminSettings &settings);

    /// Returns where it really listens.
    Result<Endpoint> open();

    /// Reads the token and the certificate, and returns what failed and so stays as it was.
    QList<Failure> load();

protected:
    void incomingConnection(qintptr descriptor) override;

private:
    std::optional<Failure> loadToken();
    std::optional<Failure> loadCertificate();

    Endpoint m_endpoint;
    AdminSettings m_settings;
    AdminPool m_pool;
    std::optional<QSslConfiguration> m_tls;
};

} // namespace muster
