#include "NatsBus.h"

#ifdef MUSTER_HAS_NATS

#include <QDeadlineTimer>
#include <QFile>
#include <QLoggingCategory>
#include <QSemaphore>
#include <QThread>

#include <nats/nats.h>

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <utility>

namespace muster {
namespace {

using namespace Qt::StringLiterals;
using cluster::NodeId;

Q_LOGGING_CATEGORY(lcBroker, "muster.cluster", QtInfoMsg)

constexpr qsizetype MaxQueuedBytes = 64 << 20;
constexpr qint64 LeastMaxPayload = 256 << 10; ///< A full datagram and one more packet.
constexpr int TimeoutMs = 2000;
constexpr int RevivalMs = 500;

template <typename T, void (*destroy)(T *)>
using Owned = std::unique_ptr<T, std::integral_constant<decltype(destroy), destroy>>;

/// Made of numbers alone, so that no user's text can shape a subject.
QByteArray subjectOf(NodeId node)
{
    return "muster.node." + (node == cluster::Bus::Everyone ? "all"_ba : QByteArray::number(node));
}

QString describe(natsStatus status)
{
    if (status == NATS_MAX_PAYLOAD)
        return u"the broker's max_payload must be 256KB or more"_s;
    // The detail starts with a place in the library's source.
    const QString detail =
        QString::fromUtf8(nats_GetLastError(nullptr)).section(u"): "_s, 1).remove(u": (null)"_s);
    return detail.isEmpty() ? QString::fromUtf8(natsStatus_GetText(status)) : detail;
}

/// libnats writes to its socket while publishing, so a thread of the bus does that.
class NatsBus final : public cluster::Bus
{
public:
    NatsBus(ClusterSettings settings, std::function<void(QByteArray)> receive)
        : m_settings(std::move(settings)), m_receive(std::move(receive))
    {
    }
    ~NatsBus() override;

    natsStatus open();
    void send(NodeId to, QByteArray datagram) override;

private:
    natsStatus connect();
    natsStatus subscribe(NodeId node);
    void disconnect();
    void reviveConnection();
    void publishUntilClosed();

    ClusterSettings m_settings;
    std::function<void(QByteArray)> m_receive;
    std::unique_ptr<QThread> m_publisher;

    // Once that thread runs, it alone uses these.
    Owned<natsConnection, natsConnection_Destroy> m_connection;
    std::vector<Owned<natsSubscription, natsSubscription_Destroy>> m_subscriptions;
    QSemaphore m_endedSubscriptions;
    QDeadlineTimer m_nextRevival;
    QString m_loggedProblem;

    std::mutex m_mutex; ///< For the rest.
    std::condition_variable m_changed;
    std::deque<std::pair<NodeId, QByteArray>> m_queue;
    qsizetype m_queuedBytes = 0;
    bool m_closing = false;
};

natsStatus configure(natsOptions *options, const ClusterSettings &settings)
{
    QByteArrayList urls;
    std::vector<const char *> servers;
    for (const QString &url : settings.brokers)
        servers.push_back(urls.emplaceBack(url.toUtf8()).constData());
    const auto path = [](const QString &file) { return QFile::encodeName(file); };
    const auto isTls = [](const QByteArray &url) { return url.startsWith("tls:"); };
    const bool secure =
        !settings.caFile.isEmpty() || !settings.certificateFile.isEmpty() || std::ranges::any_of(urls, isTls);

    natsStatus status = NATS_OK;
    const auto set = [&](auto setter, const auto &...values) {
        status = status == NATS_OK ? setter(options, values...) : status;
    };
    set(natsOptions_SetServers, servers.data(), int(servers.size()));
    set(natsOptions_SetName, ("muster node " + QByteArray::number(settings.node)).constData());
    set(natsOptions_SetSecure, secure);
    set(natsOptions_SetSendAsap, true);
    set(natsOptions_SetTimeout, TimeoutMs);
    set(natsOptions_SetWriteDeadline, TimeoutMs);
    set(natsOptions_SetPingInterval, 1000);
    set(natsOptions_SetMaxPingsOut, 3);
    set(natsOptions_SetMaxReconnect, -1);
    set(natsOptions_SetReconnectWait, 200);
    set(natsOptions_SetReconnectJitter, 50, 50);
    if (!settings.credentialsFile.isEmpty())
        set(natsOptions_SetUserCredentialsFromFiles, path(settings.credentialsFile).constData(), nullptr);
    if (!settings.caFile.isEmpty())
        set(natsOptions_LoadCATrustedCertificates, path(settings.caFile).constData());
    if (!settings.certificateFile.isEmpty())
        set(natsOptions_LoadCertificatesChain, path(settings.certificateFile).constData(),
            path(settings.keyFile).constData());
    return status;
}

natsStatus NatsBus::open()
{
    const natsStatus status = connect();
    m_publisher.reset(QThread::create([this] { publishUntilClosed(); }));
    m_publisher->setObjectName("muster-nats");
    m_publisher->start();
    return status;
}

natsStatus NatsBus::connect()
{
    natsOptions *options = nullptr;
    natsConnection *connection = nullptr;
    natsStatus status = natsOptions_Create(&options);
    const Owned<natsOptions, natsOptions_Destroy> ownedOptions(options);
    if (status == NATS_OK)
        status = configure(options, m_settings);
    if (status == NATS_OK)
        status = natsConnection_Connect(&connection, options);
    m_connection.reset(connection);
    if (status == NATS_OK && natsConnection_GetMaxPayload(connection) < LeastMaxPayload)
        return NATS_MAX_PAYLOAD;
    for (const NodeId node : {Everyone, m_settings.node})
        status = status == NATS_OK ? subscribe(node) : status;
    return status;
}

void NatsBus::disconnect()
{
    natsConnection_Close(m_connection.get());
    m_endedSubscriptions.tryAcquire(int(m_subscriptions.size()), TimeoutMs);
    m_subscriptions.clear();
    m_connection.reset();
}

/// libnats reconnects by itself, but gives up for good once a broker has refused its login twice.
void NatsBus::reviveConnection()
{
    if (natsConnection_Status(m_connection.get()) != NATS_CONN_STATUS_CLOSED || !m_nextRevival.hasExpired())
        return;
    disconnect();
    const natsStatus status = connect();
    const QString problem = status == NATS_OK ? QString() : describe(status);
    if (std::exchange(m_loggedProblem, problem) != problem && status != NATS_OK)
        qCWarning(lcBroker).noquote() << "cannot connect to NATS, and will keep trying:" << problem;
    if (status != NATS_OK)
        disconnect();
    m_nextRevival.setRemainingTime(RevivalMs);
}

natsStatus NatsBus::subscribe(NodeId node)
{
    const auto deliver = [](natsConnection *, natsSubscription *, natsMsg *message, void *bus) {
        static_cast<NatsBus *>(bus)->m_receive({natsMsg_GetData(message), natsMsg_GetDataLength(message)});
        natsMsg_Destroy(message);
    };
    natsSubscription *subscription = nullptr;
    const natsStatus status =
        natsConnection_Subscribe(&subscription, m_connection.get(), subjectOf(node), deliver, this);
    if (status != NATS_OK)
        return status;
    m_subscriptions.emplace_back(subscription);
    return natsSubscription_SetOnCompleteCB(
        subscription, [](void *ended) { static_cast<QSemaphore *>(ended)->release(); },
        &m_endedSubscriptions);
}

NatsBus::~NatsBus()
{
    {
        const std::scoped_lock lock(m_mutex);
        m_closing = true;
    }
    m_changed.notify_one();
    m_publisher->wait();
    disconnect();
}

void NatsBus::send(NodeId to, QByteArray datagram)
{
    const std::scoped_lock lock(m_mutex);
    if (m_queuedBytes + datagram.size() > MaxQueuedBytes)
        return;
    m_queuedBytes += datagram.size();
    m_queue.emplace_back(to, std::move(datagram));
    m_changed.notify_one();
}

void NatsBus::publishUntilClosed()
{
    for (bool closing = false; !closing;) {
        std::unique_lock lock(m_mutex);
        m_changed.wait(lock, [this] { return m_closing || !m_queue.empty(); });
        const auto batch = std::exchange(m_queue, {});
        m_queuedBytes = 0;
        closing = m_closing;
        lock.unlock();

        if (!closing)
            reviveConnection();
        // What cannot go now is dropped: the links send again what is still wanted.
        for (const auto &[to, datagram] : batch) {
            if (natsConnection_Status(m_connection.get()) != NATS_CONN_STATUS_CONNECTED
                || natsConnection_Publish(m_connection.get(), subjectOf(to), datagram.constData(),
                                          int(datagram.size()))
                       != NATS_OK)
                break;
        }
    }
}

} // namespace

Result<std::unique_ptr<cluster::Bus>> connectToNats(const ClusterSettings &settings,
                                                    std::function<void(QByteArray)> receive)
{
    auto bus = std::make_unique<NatsBus>(settings, std::move(receive));
    const natsStatus status = bus->open();
    if (status == NATS_OK)
        return std::unique_ptr<cluster::Bus>(std::move(bus));
    return Failure{u"Cannot connect to NATS: "_s + describe(status)};
}

} // namespace muster

#else

muster::Result<std::unique_ptr<muster::cluster::Bus>>
muster::connectToNats(const ClusterSettings & /*settings*/, std::function<void(QByteArray)> /*receive*/)
{
    return Failure{QStringLiteral(MUSTER_LACKS_NATS)};
}

#endif
