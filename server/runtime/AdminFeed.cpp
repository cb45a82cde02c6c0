#include "AdminFeed.h"

#include "Host.h"

namespace muster {
namespace {

constexpr qsizetype MaxEvents = 1000;

} // namespace

AdminFeed::AdminFeed(Host &host) : QObject(&host), m_host(host)
{
    connect(&host, &Host::happened, this, &AdminFeed::keep);
    host.countObserver(+1);
}

void AdminFeed::close()
{
    m_host.countObserver(-1);
    deleteLater();
}

admin::Update AdminFeed::nextUpdate()
{
    const CoreState &state = m_host.driver().state();
    for (const auto &[id, session] : state.sessions.all())
        m_sessions.see(describe(session));
    for (const auto &[id, room] : state.rooms.all())
        m_rooms.see(describe(room));
    for (const auto &[id, entry] : state.lists.publishedRoster())
        m_roster.see(entry);
    return {m_host.status(), m_sessions.take(),           m_rooms.take(),
            m_roster.take(), std::exchange(m_events, {}), std::exchange(m_skippedEvents, 0)};
}

void AdminFeed::keep(const admin::Event &event)
{
    if (m_events.size() == MaxEvents) {
        m_events.removeFirst();
        ++m_skippedEvents;
    }
    m_events.append(event);
}

admin::SessionRow AdminFeed::describe(const Session &session) const
{
    admin::SessionRow row{
        .id = session.id,
        .name = session.name,
        .address = session.remoteText,
        .state = admin::SessionState::Away,
        .room = m_host.driver().state().rooms.roomOf(session.id),
        .startedAtMs = m_host.toUptimeMs(session.startedAt),
        .lastHeardAtMs = m_host.toUptimeMs(session.lastHeardAt),
        .bytesIn = session.traffic.bytesIn,
        .bytesOut = session.traffic.bytesOut,
        .backlog = session.backlog,
    };
    if (const ClientConnection *connection = session.connection) {
        row.state = session.plain ? admin::SessionState::Plain : admin::SessionState::Connected;
        row.lastHeardAtMs = m_host.toUptimeMs(connection->lastHeardAt());
        row.bytesIn += connection->traffic().bytesIn;
        row.bytesOut += connection->traffic().bytesOut;
        row.bytesWaiting = connection->bytesWaiting();
        if (const std::optional<Duration> roundTrip = connection->heartbeat.roundTrip())
            row.roundTripUs = *roundTrip / 1us;
    }
    return row;
}

admin::RoomRow AdminFeed::describe(const Room &room)
{
    const wire::RoomEntry entry = room.entry();
    admin::RoomRow row{entry.id, entry.name, entry.mode, entry.seats, entry.flags, room.match()};
    row.members.reserve(std::ssize(room.members()));
    for (const Member &member : room.members())
        row.members.append({member.id, member.name, member.seat, room.flagsOf(member)});
    return row;
}

} // namespace muster
