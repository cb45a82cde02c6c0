#pragma once

#include "AdminServer.h"
#include "MetricsEndpoint.h"
#include "Server.h"
#include "Settings.h"

namespace muster {

/// The server, with the ports through which it is operated and measured.
class Service : public QObject
{
    Q_OBJECT

public:
    explicit Service(const Options &options);
    ~Service() override;

    /// Opens the admin and metrics ports that the options ask for. Call it before starting the server.
    std::optional<Failure> openOperatorPorts();

    /// Reads again the files that may change while it runs. One that fails is logged, and stays as it was.
    void reload();

    Server &server() { return m_server; }

private:
    void announce(const QStringList &urls);

    Options m_options;
    Server m_server;
    AdminServer m_admin;
    metrics::MetricsEndpoint m_metrics;
    QStringList m_operatorLines;
    bool m_hasAnnounced = false;
};

} // namespace muster
