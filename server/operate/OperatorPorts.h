#pragma once

#include "metrics/MetricsEndpoint.h"
#include "sockets/LocalListener.h"
#include "sockets/NetworkListener.h"

namespace muster {

/// The ports through which a server is operated and measured. They are served beside its thread, where they
/// cannot delay the players. Make this before the server starts, since the local socket follows the first
/// game port, and destroy it first.
class OperatorPorts : public QObject
{
public:
    OperatorPorts(ServerThread &server, AdminSettings settings);

    std::optional<Failure> open();

    /// Reads the token and the certificate again, and returns what failed and so stays as it was.
    QList<Failure> reload() { return m_network ? m_network->load() : QList<Failure>(); }

    /// By what they are for, as `admin` and `metrics`.
    const QMap<QString, QString> &urls() const { return m_urls; }

private:
    AdminSettings m_settings;
    LocalListener m_local;
    std::optional<NetworkListener> m_network;
    metrics::MetricsEndpoint m_metrics;
    QMap<QString, QString> m_urls;
};

} // namespace muster
