#pragma once

#include "Bus.h"
#include "ClusterSettings.h"
#include "text/Result.h"

#include <QDeadlineTimer>
#include <QSemaphore>
#include <QThread>

#include <nats/nats.h>

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>

namespace muster {

/// A connection to the brokers that reconnects by itself. Any call to libnats may block for as long as a
/// broker likes, so all are made on this object's thread, and no method waits for it without a deadline.
class NatsConnection
{
public:
    /// Called on libnats's threads.
    using Receive = std::function<void(QByteArray)>;

    /// Starts connecting.
    NatsConnection(ClusterSettings settings, Receive receive);

    /// Waits for the first attempt, until it is stuck. Call it once.
    std::optional<Failure> waitForConnected();

    /// Drops what does not fit in the queue.
    void send(cluster::NodeId to, std::string datagram);

    /// Whether libnats has held the thread for longer than its own timeouts explain.
    bool isStuck() const;

    /// Publishes what is queued, and disconnects. `receive` is not called once this has returned.
    void close();

    /// After close(). This object may be destroyed only when that has been true.
    bool waitForClosed(QDeadlineTimer deadline) { return m_thread->wait(deadline); }

private:
    template <typename T, void (*destroy)(T *)>
    using Owned = std::unique_ptr<T, std::integral_constant<decltype(destroy), destroy>>;

    void run();
    natsStatus connect();
    natsStatus subscribe(cluster::NodeId node);
    void deliver(QByteArray datagram);
    void disconnect();
    void connectIfClosed();
    std::chrono::milliseconds patience() const;

    const ClusterSettings m_settings;
    const Receive m_receive;

    // The thread alone uses these.
    Owned<natsConnection, natsConnection_Destroy> m_connection;
    std::vector<Owned<natsSubscription, natsSubscription_Destroy>> m_subscriptions;
    QSemaphore m_endedSubscriptions;
    QDeadlineTimer m_nextAttempt;
    QString m_loggedProblem;

    QSemaphore m_attempted; ///< Released after the first attempt, when m_firstFailure is final.
    std::optional<Failure> m_firstFailure;

    mutable std::mutex m_mutex; ///< For the rest.
    std::condition_variable m_changed;
    std::deque<std::pair<cluster::NodeId, std::string>> m_queue;
    qsizetype m_queuedBytes = 0;
    QDeadlineTimer m_stuckAt{patience()};
    bool m_closing = false;

    std::unique_ptr<QThread> m_thread{QThread::create([this] { run(); })};
};

} // namespace muster
