#pragma once

#include <QObject>

#include <chrono>

namespace muster::platform {

/// Brings SIGINT and SIGTERM into the event loop. At most one may exist. Does nothing outside Unix.
class SignalWatcher : public QObject
{
    Q_OBJECT

public:
    explicit SignalWatcher(QObject *parent = nullptr);
    ~SignalWatcher() override;

    /// From now on SIGHUP asks for a reload instead of ending the process.
    void watchHangUp();

    /// If this object still exists so long after SIGINT or SIGTERM, the process dies of that signal,
    /// whatever has blocked it.
    void setStopDeadline(std::chrono::seconds deadline);

signals:
    void stopRequested();
    void reloadRequested();
};

} // namespace muster::platform
