#pragma once

#include "RowDiff.h"

#include <QObject>

namespace muster {

class Host;
class Room;
struct Session;

/// Makes the updates for one observer, on the server's thread. It works only when asked and keeps a bounded
/// number of events, so an observer that stalls costs the server nothing more.
class AdminFeed : public QObject
{
public:
    /// Becomes a child of `host`.
    explicit AdminFeed(Host &host);

    /// Stops observing and deletes the feed.
    void close();

    admin::Update nextUpdate();

private:
    void keep(const admin::Event &event);
    admin::SessionRow describe(const Session &session) const;
    static admin::RoomRow describe(const Room &room);

    Host &m_host;
    RowDiff<admin::SessionRow> m_sessions;
    RowDiff<admin::RoomRow> m_rooms;
    RowDiff<wire::RosterEntry> m_roster;
    QList<admin::Event> m_events;
    qint64 m_skippedEvents = 0;
};

} // namespace muster
