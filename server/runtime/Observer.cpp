#include "Observer.h"

#include "AdminFeed.h"
#include "ServerThread.h"

namespace muster {

Observer::Observer(ServerThread &server) : m_server(server) {}

// Waiting lets every job that was handed `this` finish first.
Observer::~Observer()
{
    if (m_feed)
        m_server.withHost([this](Host &) { delete m_feed; });
}

admin::Answer Observer::execute(const admin::Command &command)
{
    const auto *inspect = std::get_if<admin::Inspect>(&command);
    if (!inspect)
        return m_server.execute(command);
    AdminFeed &inspector = feed();
    admin::Answer answer;
    m_server.withHost([&](Host &) { answer = inspector.inspect(inspect->session); });
    return answer;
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
        m_server.withHost([this](Host &host) { m_feed = new AdminFeed(host); });
    return *m_feed;
}

} // namespace muster
