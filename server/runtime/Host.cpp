#include "Host.h"

#include <QDateTime>
#include <QLoggingCategory>

namespace muster {
namespace {

Q_LOGGING_CATEGORY(lcSession, "muster.session", QtInfoMsg)

} // namespace

Host::Host(ServerSettings settings)
    : m_settings(std::move(settings)),
      m_driver(m_settings.limits, [this](admin::Event event) { report(std::move(event)); })
{
}

void Host::start(std::optional<quint16> port)
{
    if (!m_listeners.empty())
        return;
    if (port && !m_settings.listen.isEmpty())
        m_settings.listen.first().port = *port;

    std::vector<std::unique_ptr<Listener>> listeners;
    QList<Endpoint> bound;
    for (const Endpoint &endpoint : std::as_const(m_settings.listen)) {
        listeners.push_back(
            std::make_unique<Listener>(m_driver, m_settings.portable ? IoPath::Portable : IoPath::Tuned));
        const Result<Endpoint> opened = listeners.back()->open(endpoint);
        m_problem = opened.problem();
        if (!opened)
            return;
        bound.append(*opened);
    }
    m_listeners = std::move(listeners);
    // A picked port is kept, so that clients find the server again after a stop and a start.
    m_settings.listen = bound;
    emit listening(status().listeners);
}

void Host::stop()
{
    m_listeners.clear();
    m_driver.change().shutDown(Clock::now());
}

admin::Status Host::status() const
{
    const CoreState &state = m_driver.state();
    admin::Status status{
        .problem = m_problem,
        .port = m_settings.listen.value(0).port,
        .uptimeMs = toUptimeMs(Clock::now()),
        .connections = state.connections.count(),
        .sessions = state.sessions.connectedCount(),
        .awaySessions = state.sessions.awayCount(),
        .rooms = std::ssize(state.rooms.all()),
        .matches = state.rooms.matches(),
    };
    if (!m_listeners.empty()) {
        for (const Endpoint &endpoint : m_settings.listen)
            status.listeners.append(endpoint.url());
    }
    return status;
}

void Host::countObserver(int change)
{
    m_observers += change;
    m_driver.change().setMeasuringRoundTrips(m_observers > 0);
}

void Host::report(admin::Event event)
{
    qCInfo(lcSession).noquote() << admin::describe(event);
    event.epochMs = QDateTime::currentMSecsSinceEpoch();
    emit happened(event);
}

} // namespace muster
