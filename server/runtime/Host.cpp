#include "Host.h"

#include "LogCategories.h"
#include "RoomLog.h"

#include <QDateTime>
#include <QMetaEnum>

namespace muster {

Host::Host(ServerSettings settings)
    : m_settings(std::move(settings)),
      m_driver(
          m_settings.limits, [this](admin::Event event) { report(std::move(event)); },
          m_settings.checkTicket),
      m_listeners(m_driver, m_settings.ioPath(), m_settings.transport)
{
    m_driver.change().setModes(m_settings.modes);
    connect(&m_drainCheck, &QTimer::timeout, this, &Host::checkDrained);
}

void Host::start(std::optional<quint16> port)
{
    m_problem.clear();
    if (m_listeners.isOpen())
        return;
    if (port && !m_settings.listen.isEmpty())
        m_settings.listen.first().port = *port;

    if (const auto failure = m_settings.cluster.brokers.isEmpty() ? std::nullopt : m_clusterDriver.join())
        return setProblem(failure->text);

    const Result<QList<Endpoint>> bound = m_listeners.open(m_settings.listen);
    m_problem = bound.problem();
    if (!bound)
        return;
    // A picked port is kept, so that clients find the server again after a stop and a start.
    m_settings.listen = *bound;
    emit listening(status().listeners);
}

void Host::stop()
{
    m_listeners.close();
    m_driver.operate().shutDown();
}

void Host::drain(std::optional<Duration> within)
{
    m_drainDeadline = std::min(m_drainDeadline, Clock::now() + within.value_or(m_settings.drainTimeout));
    m_driver.operate().drain();
    m_drainCheck.start(100ms);
}

bool Host::isPlaying() const
{
    const cluster::Cluster *cluster = m_clusterDriver.cluster();
    return m_driver.state().rooms.matches() > 0 || (cluster && cluster->playsElsewhere());
}

void Host::checkDrained()
{
    if (isPlaying() && Clock::now() < m_drainDeadline)
        return;
    m_drainCheck.stop();
    emit drained();
}

admin::Status Host::status() const
{
    const CoreState &state = m_driver.state();
    const Instant now = Clock::now();
    admin::Status status{
        .version = QStringLiteral(MUSTER_VERSION),
        .problem = m_problem,
        .port = m_settings.listen.value(0).port,
        .uptimeMs = toUptimeMs(now),
        .draining = state.rooms.isDraining(),
        .drainLeftMs = state.rooms.isDraining() ? toMilliseconds(std::max(m_drainDeadline, now) - now) : 0,
        .connections = state.connections.count(),
        .sessions = state.sessions.connectedCount(),
        .awaySessions = state.sessions.awayCount(),
        .maxSessions = state.limits.maxSessions,
        .rooms = std::ssize(state.rooms.all()),
        .matches = state.rooms.matches(),
        .bans = std::ssize(state.bans->ranges()),
        .backlog = state.delivery.totalBacklog(),
        .totals = state.totals,
        .loop = m_driver.loopTime(),
    };
    for (int index = 0; index < QMetaEnum::fromType<CloseReason>().keyCount(); ++index)
        status.closes.append({CloseReason(index), state.closes.value(CloseReason(index))});
    if (const cluster::Cluster *cluster = m_clusterDriver.cluster())
        status.cluster = cluster->status();
    if (m_listeners.isOpen()) {
        for (const Endpoint &endpoint : m_settings.listen)
            status.listeners.append(endpoint.url());
    }
    return status;
}

void Host::countObserver(int change)
{
    m_observers += change;
    m_driver.operate().setMeasuringRoundTrips(m_observers > 0);
}

void Host::log(const admin::Event &event)
{
    using Kind = admin::Event::Kind;
    if (event.kind == Kind::Command) {
        qCInfo(lcAdmin).noquote() << admin::describe(event);
    } else if (event.kind == Kind::Cluster) {
        qCInfo(lcCluster).noquote() << admin::describe(event);
    } else if (event.kind == Kind::RoomFailed) {
        if (m_failureLines.take(Clock::now()))
            qCWarning(lcRoom).noquote() << admin::describe(event);
    } else if (!m_settings.quiet && (event.kind != Kind::Refused || m_refusalLines.take(Clock::now()))) {
        qCInfo(lcSession).noquote() << admin::describe(event);
    }
}

void Host::report(admin::Event event)
{
    log(event);
    event.epochMs = QDateTime::currentMSecsSinceEpoch();
    emit happened(event);
}

} // namespace muster
