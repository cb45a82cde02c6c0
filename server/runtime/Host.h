#pragma once

#include "ClusterDriver.h"
#include "Listeners.h"
#include "ServerSettings.h"
#include "admin/Update.h"
#include "util/LogRation.h"

#include <QTimer>

namespace muster {

/// All that lives on the server's thread: the listeners, the core and its log.
class Host : public QObject
{
    Q_OBJECT

public:
    explicit Host(ServerSettings settings);

    /// Joins the cluster, if there is one. Then opens all the listeners or none, the first on `port` if
    /// given. Does nothing while they are open.
    void start(std::optional<quint16> port = {});

    /// Why the server was not started, for its status.
    void setProblem(const QString &problem) { m_problem = problem; }

    /// Closes the listeners and says Goodbye to everyone. The driver reports when all have gone.
    void stop();

    /// A second call can only bring the deadline forward.
    void drain(std::optional<Duration> within);

    /// Whether a room or a session of this server is in a match.
    bool isPlaying() const;

    std::optional<Failure> reload() { return m_listeners.reload(); }

    /// Logs the event and tells the observers.
    void report(admin::Event event);

    admin::Status status() const;
    qint64 toUptimeMs(Instant instant) const { return toMilliseconds(instant - m_createdAt); }
    CoreDriver &driver() { return m_driver; }
    ClusterDriver &clusterDriver() { return m_clusterDriver; }

    /// Round trips are measured while anyone observes.
    void countObserver(int change);

signals:
    void listening(const QStringList &urls);
    void drained();
    void happened(const muster::admin::Event &event);

private:
    void checkDrained();
    void log(const admin::Event &event);

    ServerSettings m_settings;
    Instant m_createdAt = Clock::now();
    CoreDriver m_driver;
    ClusterDriver m_clusterDriver{m_driver, m_settings.cluster};
    Listeners m_listeners;
    Instant m_drainDeadline = Never;
    QTimer m_drainCheck;
    QString m_problem;
    LogRation m_refusalLines;
    LogRation m_failureLines;
    int m_observers = 0;
};

} // namespace muster
