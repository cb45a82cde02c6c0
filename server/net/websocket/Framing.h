#pragma once

#include "wire/TokenBucket.h"

#include <QObject>
#include <QWebSocketProtocol>

#include <utility>

class QTcpSocket;
class QWebSocket;
class QWebSocketServer;

namespace muster {

/// The WebSocket layer on one socket, whose child it is: Qt's, with the limits that Qt's lacks.
class Framing : public QObject
{
    Q_OBJECT

public:
    /// What the default rates allow in one burst.
    static constexpr qint64 MaxMessageBytes = 256 * 1024;

    /// Answers the upgrade request that `socket` holds unread. If that is not valid, the socket is closed.
    explicit Framing(QTcpSocket &socket);

    /// Frame headers, pings and pongs never reach the core's rate limits, so they get one here, ample for
    /// that many packets a second. 0 is none.
    void limitOverhead(qint64 maxPacketRate);

    /// The content of the binary frames since the last call. New input comes with the socket's readyRead().
    QByteArray takeInput() { return std::exchange(m_input, {}); }
    void send(const QByteArray &bytes);

    /// Says that nothing more will be sent, and leaves the socket open.
    void sendClose();

    /// Closes, telling the peer why.
    void refuse(QWebSocketProtocol::CloseCode code, const QString &reason);

signals:
    void upgraded();

    /// The peer has closed, or broken a rule.
    void ended();

private:
    void adopt(QWebSocketServer &upgrader);
    void take(const QByteArray &payload);
    void afterReading();

    QTcpSocket &m_socket;
    QWebSocket *m_webSocket = nullptr;
    QByteArray m_input;
    qint64 m_unexplained = 0; ///< Of the bytes being read, those not yet seen to be payload.
    Rate m_overheadRate{};
    TokenBucket m_overhead;
};

} // namespace muster
