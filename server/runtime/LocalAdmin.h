#pragma once

#include "admin/Admin.h"

namespace muster {

class AdminFeed;
class Server;

/// The admin interface of a server in this process. It must be destroyed before the server.
class LocalAdmin : public admin::Admin
{
    Q_OBJECT

public:
    explicit LocalAdmin(Server &server);
    ~LocalAdmin() override;

    void execute(const admin::Command &command) override;

private:
    void requestUpdate();
    void deliver(const admin::Update &update);

    Server &m_server;
    AdminFeed *m_feed = nullptr; ///< Lives on the server's thread.
};

} // namespace muster
