#pragma once

#include "CoreDriver.h"
#include "Listener.h"
#include "ServerSettings.h"
#include "admin/Update.h"

namespace muster {

/// All that lives on the server's thread: the listeners, the core and its log.
class Host : public QObject
{
    Q_OBJECT

public:
    explicit Host(ServerSettings settings);

    /// Opens all the listeners or none, the first on `port` if given. Does nothing while they are open.
    void start(std::optional<quint16> port = {});

    /// Closes the listeners and says Goodbye to everyone. The driver reports when all have gone.
    void stop();

    admin::Status status() const;
    qint64 toUptimeMs(Instant instant) const { return toMilliseconds(instant - m_createdAt); }
    CoreDriver &driver() { return m_driver; }

    /// Round trips are measured while anyone observes.
    void countObserver(int change);

signals:
    void listening(const QStringList &urls);
    void happened(const muster::admin::Event &event);

private:
    void report(admin::Event event);

    ServerSettings m_settings;
    Instant m_createdAt = Clock::now();
    CoreDriver m_driver;
    std::vector<std::unique_ptr<Listener>> m_listeners;
    QString m_problem;
    int m_observers = 0;
};

} // namespace muster
