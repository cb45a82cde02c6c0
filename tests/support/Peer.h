#pragma once

#include "Inbox.h"
#include "WebSocketFrames.h"
#include "text/Endpoint.h"
#include "wire/ConnectionPackets.h"

#include <QTcpSocket>
#include <QTest>

namespace muster::test {

/// Runs the event loop until `holds`, for ten seconds at most. Unlike QTest::qWaitFor() it never sleeps,
/// which would slow a large transfer to a crawl.
bool waitUntil(const std::function<bool()> &holds);

/// A bare client on a real socket: it sends what it is told and answers nothing by itself.
class Peer
{
    std::unique_ptr<QTcpSocket> m_socket;

public:
    explicit Peer(quint16 port) : Peer(Endpoint{.port = port}) {}

    /// Returns once the handshakes are over. It trusts Certificates::shared(), and adds `headers`, such as
    /// `Origin: null`, to a WebSocket's request.
    explicit Peer(const Endpoint &server, const QByteArrayList &headers = {});

    void send(const wire::Record auto &packet) { sendBytes(bytesOf(packet)); }
    void sendBytes(const QByteArray &bytes);

    /// Waits for the oldest packet of this type. If none comes, fails the test and returns an empty one.
    template <typename Packet>
    Packet await()
    {
        if (!waitUntil([this] { return inbox.has<Packet>(); }))
            QTest::qFail(qPrintable(QStringLiteral("No %1 arrived").arg(Packet::packetName)), __FILE__,
                         __LINE__);
        return inbox.take<Packet>().value_or(Packet());
    }

    /// Sends Hello and waits for the answer.
    wire::HelloAck hello(const QString &name = {}, WatchedLists watch = {});

    /// Leaves what arrives from now on to the system's buffers.
    void stopReading();

    bool isClosed() const { return socket.state() == QAbstractSocket::UnconnectedState; }

    Inbox inbox;
    QTcpSocket &socket = *m_socket;
    WebSocketReader webSocket;

private:
    void read();

    bool m_isWebSocket;
};

} // namespace muster::test
