#pragma once

#include "Observer.h"
#include "admin/Admin.h"

namespace muster {

/// The admin interface of a server in this process. It must be destroyed before the server.
class LocalAdmin : public admin::Admin
{
    Q_OBJECT

public:
    explicit LocalAdmin(ServerThread &server);

    void execute(const admin::Command &command) override;

private:
    ServerThread &m_server;
    Observer m_observer;
};

} // namespace muster
