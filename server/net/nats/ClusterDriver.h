#pragma once

#include "Cluster.h"
#include "ClusterSettings.h"
#include "CoreDriver.h"

#include <atomic>

namespace muster {

/// Runs a core's cluster node on NATS and the real clock, on the server's thread.
class ClusterDriver : public QObject
{
    Q_OBJECT

public:
    ClusterDriver(CoreDriver &driver, ClusterSettings settings);
    ~ClusterDriver() override;

    /// Makes the core a node, unless it is one.
    std::optional<Failure> connectToBroker();

    /// Then runs the event loop for the second that it takes to be sure of the node's number.
    std::optional<Failure> join();

    /// Null until connected.
    const cluster::Cluster *cluster() const { return m_cluster; }

signals:
    void bansHeard(const muster::BanChanges &changes);

    /// While this node was paused or cut off, another process took its number.
    void replaced(const QString &problem);

private:
    void post(QByteArray datagram);
    void receive(const QByteArray &datagram);
    QString duplicateText() const;

    CoreDriver &m_driver;
    ClusterSettings m_settings;
    cluster::Cluster *m_cluster = nullptr;
    std::atomic<qsizetype> m_postedBytes = 0;
    std::unique_ptr<cluster::Bus> m_bus;
};

} // namespace muster
