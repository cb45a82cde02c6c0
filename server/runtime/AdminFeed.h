#pragma once

#include "Inspector.h"
#include "RowDiff.h"
#include "admin/Commands.h"

#include <QObject>

namespace muster {

class BanList;
class Host;
class Room;
struct Session;

/// Makes the updates for one observer, on the server's thread. It works only when asked and keeps a bounded
/// number of events, so an observer that stalls costs the server nothing more.
class AdminFeed : public QObject
{
public:
    explicit AdminFeed(Host &host);
    ~AdminFeed() override;

    admin::Answer inspect(SessionId session);
    admin::Update nextUpdate();

private:
    void keep(const admin::Event &event);
    std::optional<QStringList> changedBans();
    admin::SessionRow describe(const Session &session) const;
    static admin::RoomRow describe(const Room &room);

    Host &m_host;
    RowDiff<admin::SessionRow> m_sessions;
    RowDiff<admin::RoomRow> m_rooms;
    RowDiff<wire::RosterEntry> m_roster;
    QList<admin::Event> m_events;
    qint64 m_skippedEvents = 0;
    std::shared_ptr<const BanList> m_bans;
    std::optional<Inspector> m_inspector;
};

} // namespace muster
