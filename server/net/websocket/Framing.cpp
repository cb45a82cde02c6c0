#include "websocket/Framing.h"

#include <QTcpSocket>
#include <QWebSocket>
#include <QWebSocketServer>

namespace muster {
namespace {

using namespace Qt::StringLiterals;

// Qt parses all that it has read in one go, so the size of a read is earned with payload.
constexpr qint64 SmallestRead = 4 * 1024;
constexpr qint64 LargestRead = 64 * 1024;

constexpr qint64 OverheadPerPacket = 32;
constexpr qint64 LeastOverheadRate = 16 * 1024;
constexpr Duration OverheadBurst = 4s;

} // namespace

Framing::Framing(QTcpSocket &socket) : QObject(&socket), m_socket(socket)
{
    // Connected ahead of QWebSocket, and afterReading() behind it, so that the two see what it consumes.
    connect(&socket, &QTcpSocket::readyRead, this, [this] { m_unexplained = m_socket.bytesAvailable(); });

    auto *upgrader = new QWebSocketServer({}, QWebSocketServer::NonSecureMode, this);
    upgrader->setHandshakeTimeout(-1);
    connect(upgrader, &QWebSocketServer::newConnection, this, [this, upgrader] { adopt(*upgrader); });
    upgrader->handleConnection(&socket);
    disconnect(&socket, &QTcpSocket::disconnected, upgrader, nullptr); // It would delete the socket.
}

void Framing::limitOverhead(qint64 maxPacketRate)
{
    m_socket.setReadBufferSize(SmallestRead);
    if (maxPacketRate > 0)
        m_overheadRate = {double(std::max(maxPacketRate * OverheadPerPacket, LeastOverheadRate)),
                          OverheadBurst};
}

void Framing::send(const QByteArray &bytes)
{
    m_webSocket->sendBinaryMessage(bytes);
}

/// QWebSocket::close() would close the socket too, and the reset that answers further input can destroy what
/// was sent before.
void Framing::sendClose()
{
    m_socket.write("\x88\x02\x03\xE8"); // Close, with code 1000.
}

void Framing::refuse(QWebSocketProtocol::CloseCode code, const QString &reason)
{
    m_webSocket->close(code, reason);
}

void Framing::adopt(QWebSocketServer &upgrader)
{
    m_webSocket = upgrader.nextPendingConnection();
    m_socket.setParent(nullptr);
    m_webSocket->setParent(this);
    m_webSocket->setMaxAllowedIncomingFrameSize(MaxMessageBytes);
    m_webSocket->setMaxAllowedIncomingMessageSize(MaxMessageBytes);
    connect(m_webSocket, &QWebSocket::binaryFrameReceived, this, &Framing::take);
    connect(m_webSocket, &QWebSocket::textFrameReceived, this, [this] {
        refuse(QWebSocketProtocol::CloseCodeDatatypeNotSupported, u"Muster takes binary messages only"_s);
    });
    connect(m_webSocket, &QWebSocket::aboutToClose, this, [this] {
        m_webSocket->disconnect(this);
        emit ended();
    });
    connect(&m_socket, &QTcpSocket::readyRead, this, &Framing::afterReading);
    // Last, because the socket may then move to another thread, which this call must not follow.
    upgrader.setParent(nullptr);
    upgrader.deleteLater();
    emit upgraded();
}

void Framing::take(const QByteArray &payload)
{
    m_input += payload;
    m_unexplained -= payload.size();
}

void Framing::afterReading()
{
    const qint64 partialFrame = m_socket.bytesAvailable(); // Qt takes a frame only once it is whole.
    const qint64 earned = 2 * (m_input.size() + partialFrame);
    m_socket.setReadBufferSize(partialFrame + std::clamp(earned, SmallestRead, LargestRead));
    if (!m_overhead.spend(m_overheadRate, double(m_unexplained - partialFrame), Clock::now()))
        refuse(QWebSocketProtocol::CloseCodePolicyViolated, u"Too many frames"_s);
}

} // namespace muster
