#pragma once

#include "AdminServer.h"
#include "MetricsEndpoint.h"
#include "ServerThread.h"
#include "Settings.h"

namespace muster {

/// The server, with the ports through which it is operated and measured.
class Service : public QObject
{
    Q_OBJECT

public:
    /// Reads the ticket key, fits the limits to the process, and opens the admin and metrics ports. The
    /// server is yet to be started.
    static Result<std::unique_ptr<Service>> open(Options options);
    ~Service() override;

    /// Reads again the files that may change while it runs. One that fails is logged, and stays as it was.
    void reload();

    /// Closes every port and says Goodbye to everyone. All that is left for the destructor is to wait for
    /// ServerThread::finished().
    void close();

    ServerThread &server() { return m_server; }

    /// `admin on URL` and `metrics on URL`, for those that are open.
    const QStringList &operatorLines() const { return m_operatorLines; }

private:
    explicit Service(const Options &options);
    std::optional<Failure> openOperatorPorts(const Options &options);

    ServerThread m_server;
    std::optional<AdminServer> m_admin;
    std::optional<metrics::MetricsEndpoint> m_metrics;
    QStringList m_operatorLines;
};

} // namespace muster
