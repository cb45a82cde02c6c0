#include "LocalAdmin.h"

#include "AdminFeed.h"
#include "Host.h"
#include "Server.h"

#include <QTimer>

namespace muster {
namespace {

/// An update looks at every session, so more of them are looked at less often.
std::chrono::milliseconds pauseAfter(const admin::Status &status)
{
    return 100ms + (status.sessions + status.awaySessions) / 25 * 1ms;
}

void run(Host &host, const admin::Start &start)
{
    host.start(start.port);
}

void run(Host &host, const admin::Stop & /*stop*/)
{
    host.stop();
}

void run(Host & /*host*/, const auto & /*command*/) {}

} // namespace

LocalAdmin::LocalAdmin(Server &server) : m_server(server)
{
    server.runAndWait([this] { m_feed = new AdminFeed(*m_server.m_host); });
    requestUpdate();
}

// Waiting lets every job that was handed `this` finish first.
LocalAdmin::~LocalAdmin()
{
    m_server.runAndWait([this] { m_feed->close(); });
}

void LocalAdmin::execute(const admin::Command &command)
{
    Host *host = m_server.m_host;
    QMetaObject::invokeMethod(
        host, [host, command] { std::visit([host](const auto &each) { run(*host, each); }, command); });
}

void LocalAdmin::requestUpdate()
{
    QMetaObject::invokeMethod(m_feed, [this] {
        QMetaObject::invokeMethod(this, [this, update = m_feed->nextUpdate()] { deliver(update); });
    });
}

void LocalAdmin::deliver(const admin::Update &update)
{
    QTimer::singleShot(pauseAfter(update.status), this, &LocalAdmin::requestUpdate);
    emit updated(update);
}

} // namespace muster
