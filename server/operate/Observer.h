#pragma once

#include "admin/Commands.h"
#include "admin/Update.h"

#include <QObject>

namespace muster {

class AdminFeed;
class ServerThread;

/// One monitor's hold on a server, used on the server's owning thread and destroyed before the server. It
/// costs nothing until it is asked for an update.
class Observer : public QObject
{
    Q_OBJECT

public:
    explicit Observer(ServerThread &server);
    ~Observer() override;

    admin::Answer inspect(SessionId session);
    admin::Answer inspect(RoomId room);

    /// Answered by one updated(), from the event loop.
    void request();

    /// An update looks at every session, so more of them are looked at less often.
    static std::chrono::milliseconds suggestedPause(const admin::Status &status);

signals:
    void updated(const muster::admin::Update &update);

private:
    AdminFeed &feed();

    ServerThread &m_server;
    AdminFeed *m_feed = nullptr; ///< Lives on the server's thread. Made on first need.
};

} // namespace muster
