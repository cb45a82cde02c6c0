#include "NatsConnection.h"

#include "text/LogCategories.h"

#include <QFile>

#include <algorithm>
#include <utility>

namespace muster {
namespace {

using namespace Qt::StringLiterals;
using cluster::NodeId;

constexpr qsizetype MaxQueuedBytes = 64 << 20;
constexpr qint64 LeastMaxPayload = 256 << 10; ///< A full datagram and one more packet.
constexpr int TimeoutMs = 2000;
constexpr int RetryMs = 500;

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

/// From 3.9 libnats percent-decodes a login, and quotes it in an error if it cannot. No host has a `%`.
QByteArray withLiteralLogin(const QString &url)
{
    constexpr std::uint32_t FirstToDecode = 0x03'09'00;
    return nats_GetVersionNumber() >= FirstToDecode ? url.toUtf8().replace('%', "%25") : url.toUtf8();
}

natsStatus configure(natsOptions *options, const ClusterSettings &settings)
{
    QByteArrayList urls;
    std::vector<const char *> servers;
    for (const QString &url : settings.brokers)
        servers.push_back(urls.emplaceBack(withLiteralLogin(url)).constData());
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

} // namespace

NatsConnection::NatsConnection(ClusterSettings settings, Receive receive)
    : m_settings(std::move(settings)), m_receive(std::move(receive))
{
    m_thread->setObjectName("muster-nats");
    m_thread->start();
}

/// Each broker may use up one timeout to be reached, and another to greet.
std::chrono::milliseconds NatsConnection::patience() const
{
    return std::chrono::milliseconds(2 * TimeoutMs * m_settings.brokers.size() + 1000);
}

std::optional<Failure> NatsConnection::waitForConnected()
{
    if (!m_attempted.tryAcquire(1, int(patience().count())))
        return Failure{u"timed out in the TLS handshake, or in looking up the broker's name"_s};
    return m_firstFailure;
}

void NatsConnection::send(NodeId to, std::string datagram)
{
    const std::scoped_lock lock(m_mutex);
    if (m_queuedBytes + std::ssize(datagram) > MaxQueuedBytes)
        return;
    m_queuedBytes += std::ssize(datagram);
    m_queue.emplace_back(to, std::move(datagram));
    m_changed.notify_one();
}

bool NatsConnection::isStuck() const
{
    const std::scoped_lock lock(m_mutex);
    return m_stuckAt.hasExpired();
}

void NatsConnection::close()
{
    const std::scoped_lock lock(m_mutex);
    m_closing = true;
    m_changed.notify_one();
}

void NatsConnection::deliver(QByteArray datagram)
{
    const std::scoped_lock lock(m_mutex);
    if (!m_closing)
        m_receive(std::move(datagram));
}

void NatsConnection::run()
{
    if (const natsStatus status = connect(); status != NATS_OK) {
        m_firstFailure = Failure{describe(status)};
        disconnect();
    }
    m_attempted.release();

    for (bool closing = false; !closing;) {
        std::unique_lock lock(m_mutex);
        m_stuckAt = QDeadlineTimer::Forever;
        m_changed.wait(lock, [this] { return m_closing || !m_queue.empty(); });
        m_stuckAt.setRemainingTime(patience());
        const auto batch = std::exchange(m_queue, {});
        m_queuedBytes = 0;
        closing = m_closing;
        lock.unlock();

        if (!closing)
            connectIfClosed();
        // What cannot go now is dropped: the links send again what is still wanted.
        for (const auto &[to, datagram] : batch) {
            if (natsConnection_Status(m_connection.get()) != NATS_CONN_STATUS_CONNECTED
                || natsConnection_Publish(m_connection.get(), subjectOf(to), datagram.data(),
                                          int(datagram.size()))
                       != NATS_OK)
                break;
        }
    }
    disconnect();
}

natsStatus NatsConnection::connect()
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
    for (const NodeId node : {cluster::Bus::Everyone, m_settings.node})
        status = status == NATS_OK ? subscribe(node) : status;
    return status;
}

void NatsConnection::disconnect()
{
    natsConnection_Close(m_connection.get());
    m_endedSubscriptions.tryAcquire(int(m_subscriptions.size()), TimeoutMs);
    m_subscriptions.clear();
    m_connection.reset();
}

natsStatus NatsConnection::subscribe(NodeId node)
{
    const auto onMessage = [](natsConnection *, natsSubscription *, natsMsg *message, void *self) {
        static_cast<NatsConnection *>(self)->deliver(
            {natsMsg_GetData(message), natsMsg_GetDataLength(message)});
        natsMsg_Destroy(message);
    };
    natsSubscription *subscription = nullptr;
    const natsStatus status =
        natsConnection_Subscribe(&subscription, m_connection.get(), subjectOf(node), onMessage, this);
    if (status != NATS_OK)
        return status;
    m_subscriptions.emplace_back(subscription);
    return natsSubscription_SetOnCompleteCB(
        subscription, [](void *ended) { static_cast<QSemaphore *>(ended)->release(); },
        &m_endedSubscriptions);
}

/// libnats reconnects by itself, but gives up for good once a broker has refused its login twice.
void NatsConnection::connectIfClosed()
{
    if (natsConnection_Status(m_connection.get()) != NATS_CONN_STATUS_CLOSED || !m_nextAttempt.hasExpired())
        return;
    disconnect();
    const natsStatus status = connect();
    const QString problem = status == NATS_OK ? QString() : describe(status);
    if (std::exchange(m_loggedProblem, problem) != problem && status != NATS_OK)
        qCWarning(lcCluster).noquote() << "cannot connect to NATS, and will keep trying:" << problem;
    if (status != NATS_OK)
        disconnect();
    m_nextAttempt.setRemainingTime(RetryMs);
}

} // namespace muster
