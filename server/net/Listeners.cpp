#include "Listeners.h"

#include "SocketLink.h"
#include "handshake/HandshakeThread.h"
#include "platform/Tls.h"

#ifdef MUSTER_HAS_WEBSOCKETS
#include "websocket/WebSocketLink.h"
#endif

#ifdef Q_OS_LINUX
#include "linux/DescriptorLink.h"
#endif

namespace muster {

using namespace Qt::StringLiterals;

Listeners::Listeners(CoreDriver &driver, IoPath path, TransportSettings settings)
    : m_driver(driver), m_path(path), m_settings(std::move(settings))
{
}

Listeners::~Listeners() = default;

Result<QList<Endpoint>> Listeners::open(const QList<Endpoint> &endpoints)
{
    QList<Endpoint> bound;
    for (const Endpoint &endpoint : endpoints) {
        const Result<Endpoint> opened =
            endpoint.scheme == Scheme::Tcp ? openPlain(endpoint) : openWithHandshake(endpoint);
        if (!opened) {
            close();
            return Failure{opened.problem()};
        }
        bound.append(*opened);
    }
    return bound;
}

void Listeners::close()
{
    m_plain.clear();
    m_handshakes.reset();
    m_hasCertificate = false;
}

std::optional<Failure> Listeners::reload()
{
    return m_hasCertificate ? loadCertificate() : std::nullopt;
}

Result<Endpoint> Listeners::openPlain(const Endpoint &endpoint)
{
    m_plain.push_back(std::make_unique<Listener>([this](qintptr descriptor) { adopt(descriptor); }));
    m_plain.back()->allowLargeBatchesWhile(
        [&parts = m_driver.parts()] { return parts.connections.count() < parts.limits.maxConnections(); });
    return m_plain.back()->open(endpoint);
}

Result<Endpoint> Listeners::openWithHandshake(const Endpoint &endpoint)
{
#ifndef MUSTER_HAS_WEBSOCKETS
    if (endpoint.isWebSocket())
        return Failure{QStringLiteral(MUSTER_LACKS_WEBSOCKETS)};
#endif
    if (!m_handshakes) {
        m_handshakes = std::make_unique<HandshakeThread>(
            m_settings, m_path, [this](Arrival arrival) { admit(std::move(arrival)); });
    }
    if (endpoint.isEncrypted() && !m_hasCertificate) {
        if (const std::optional<Failure> failure = loadCertificate())
            return Failure{u"Cannot listen on %1: %2"_s.arg(endpoint.url(), failure->text)};
    }
    return m_handshakes->listen(endpoint);
}

std::optional<Failure> Listeners::loadCertificate()
{
    if (m_settings.certificateFile.isEmpty() || m_settings.keyFile.isEmpty())
        return Failure{u"TLS needs both --tls-cert and --tls-key"_s};
    const auto configuration = tls::serverConfiguration(m_settings.certificateFile, m_settings.keyFile);
    if (!configuration)
        return Failure{configuration.problem()};
    m_handshakes->setTls(*configuration);
    m_hasCertificate = true;
    return {};
}

void Listeners::adopt(qintptr descriptor)
{
#ifdef Q_OS_LINUX
    if (m_path == IoPath::Tuned) {
        auto link = std::make_unique<DescriptorLink>(int(descriptor));
        const RemoteKey remote = link->remote();
        return m_driver.open(std::move(link), remote);
    }
#endif
    auto socket = std::make_unique<QTcpSocket>();
    if (!socket->setSocketDescriptor(descriptor) || socket->state() != QAbstractSocket::ConnectedState)
        return;
    const RemoteKey remote(socket->peerAddress(), socket->peerPort());
    admit({std::move(socket), remote});
}

void Listeners::admit(Arrival arrival)
{
#ifdef MUSTER_HAS_WEBSOCKETS
    if (arrival.framing) {
        const qint64 maxRate = m_driver.parts().limits.maxRate;
        return m_driver.open(
            std::make_unique<WebSocketLink>(std::move(arrival.socket), *arrival.framing, maxRate),
            arrival.remote);
    }
#endif
    m_driver.open(std::make_unique<SocketLink>(std::move(arrival.socket)), arrival.remote);
}

} // namespace muster
