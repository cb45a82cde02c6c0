#pragma once

#include <QObject>

namespace muster::cli {

/// Brings SIGINT and SIGTERM into the event loop. At most one may exist. Does nothing outside Unix.
class SignalWatcher : public QObject
{
    Q_OBJECT

public:
    explicit SignalWatcher(QObject *parent = nullptr);
    ~SignalWatcher() override;

    /// From now on SIGHUP asks for a reload instead of ending the process.
    void watchHangUp();

signals:
    void stopRequested();
    void reloadRequested();
};

} // namespace muster::cli
