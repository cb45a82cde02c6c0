#pragma once

#include "LocalAdmin.h"
#include "ServerThread.h"

namespace muster::test {

/// A real server in this process, listening on a free loopback port, with its log silenced.
class TestServer
{
public:
    explicit TestServer(ServerSettings settings = {});

    quint16 port() const { return m_endpoint.port; }
    QString url() const { return m_endpoint.url(); }
    ServerThread &server() { return m_server; }

    /// Made on first use: connect to it before returning to the event loop, to get the first update.
    admin::Admin &admin();

    /// As of the latest update, so wait on it with QTRY_COMPARE.
    const admin::Status &status();

private:
    ServerThread m_server;
    Endpoint m_endpoint;
    std::unique_ptr<LocalAdmin> m_admin;
    admin::Status m_status{.connections = -1, .sessions = -1};
};

} // namespace muster::test
