#include "Listener.h"

#include "wire/Time.h"

#include <QHostInfo>
#include <QNetworkProxy>

#include <algorithm>

#ifdef Q_OS_LINUX
#include <netinet/in.h>
#include <netinet/tcp.h>
#endif

namespace muster {
namespace {

using namespace Qt::StringLiterals;

constexpr int Backlog = 65535; // The system lowers it to what it allows.

/// A name with both kinds of address listens on IPv4, where clients look by default.
QHostAddress resolve(const QString &host)
{
    if (const QHostAddress address(host); !address.isNull())
        return address;
    const QList<QHostAddress> addresses = QHostInfo::fromName(host).addresses();
    const auto ipv4 = std::ranges::find(addresses, QAbstractSocket::IPv4Protocol, &QHostAddress::protocol);
    return ipv4 != addresses.end() ? *ipv4 : addresses.value(0);
}

QString explain(const QTcpServer &server)
{
    switch (server.serverError()) {
    case QAbstractSocket::AddressInUseError:
        return u"the port is already in use"_s;
    case QAbstractSocket::SocketAddressNotAvailableError:
        return u"this machine does not have that address"_s;
    case QAbstractSocket::SocketAccessError:
        return u"this user may not use that port"_s;
    default:
        return server.errorString();
    }
}

} // namespace

Listener::Listener(Adopt adopt, QObject *parent) : QTcpServer(parent), m_adopt(std::move(adopt))
{
    setProxy(QNetworkProxy::NoProxy);
    setListenBacklogSize(Backlog);
    m_retry.setSingleShot(true);
    connect(&m_retry, &QTimer::timeout, this, &Listener::startNextBatch);
    connect(this, &QTcpServer::acceptError, this, &Listener::retryLater);
}

Result<Endpoint> Listener::open(const Endpoint &endpoint)
{
    const QHostAddress address = resolve(endpoint.host);
    if (address.isNull() || !listen(address, endpoint.port)) {
        const QString cause = address.isNull() ? u"no such host is known"_s : explain(*this);
        return Failure{u"Cannot listen on %1: %2"_s.arg(endpoint.hostAndPort(), cause)};
    }
#ifdef Q_OS_LINUX
    const int on = 1; // Accepted sockets inherit it.
    ::setsockopt(int(socketDescriptor()), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
#endif
    Endpoint bound = endpoint;
    bound.host = address.toString();
    bound.port = serverPort();
    return bound;
}

void Listener::incomingConnection(qintptr descriptor)
{
    if (m_acceptedInBatch++ == 0)
        beginBatch();
    m_adopt(descriptor);
    // QTcpServer accepts until none is left, whatever pauseAccepting() says; only this limit stops its loop.
    if (const Instant now = Clock::now();
        m_acceptedInBatch >= BatchSize && (now >= m_batchEndsAt || !m_hasRoom())) {
        m_cutShortAt = now;
        setMaxPendingConnections(0);
    }
}

/// A fixed batch would starve those who come to resume while a busy server's turns are long.
void Listener::beginBatch()
{
    const Instant now = Clock::now();
    const Duration waited = now - std::min(std::exchange(m_cutShortAt, Never), now);
    m_batchEndsAt = now + std::min<Duration>(waited / 8, 10ms);
    QMetaObject::invokeMethod(this, &Listener::startNextBatch, Qt::QueuedConnection);
}

void Listener::startNextBatch()
{
    m_acceptedInBatch = 0;
    setMaxPendingConnections(BatchSize);
    if (isListening())
        resumeAccepting();
}

/// After an error QTcpServer pauses for good.
void Listener::retryLater()
{
    if (const Instant now = Clock::now(); now >= m_quietUntil) {
        m_quietUntil = now + 1min;
        qWarning("Cannot accept a connection on port %d, and will keep trying: %s", serverPort(),
                 qPrintable(errorString()));
    }
    m_retry.start(250ms);
}

} // namespace muster
