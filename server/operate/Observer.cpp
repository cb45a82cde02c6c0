#include "Observer.h"

#include "AdminFeed.h"
#include "ServerThread.h"

namespace muster {

Observer::Observer(ServerThread &server) : m_server(server) {}

// Waiting lets every job that was handed `this` finish first.
Observer::~Observer()
{
    if (m_feed)
        m_server.run([this](ServerLoop &) { delete m_feed; });
}

admin::Answer Observer::inspect(SessionId session)
{
    return m_server.run([&feed = feed(), session](ServerLoop &) { return feed.inspect(session); });
}

admin::Answer Observer::inspect(RoomId room)
{
    return m_server.run([&feed = feed(), room](ServerLoop &) { return feed.inspect(room); });
}

void Observer::request()
{
    QMetaObject::invokeMethod(&feed(), [this] {
        QMetaObject::invokeMethod(this, [this, update = m_feed->nextUpdate()] { emit updated(update); });
    });
}

std::chrono::milliseconds Observer::suggestedPause(const admin::Status &status)
{
    // Repainting full tables costs the same however many rows are out of sight, and comparing rows does not.
    const qint64 sessions = status.sessions + status.awaySessions;
    return 100ms + qMin(sessions, qint64(200)) * 1ms + sessions / 25 * 1ms;
}

AdminFeed &Observer::feed()
{
    if (!m_feed)
        m_server.run([this](ServerLoop &loop) { m_feed = new AdminFeed(loop); });
    return *m_feed;
}

} // namespace muster
