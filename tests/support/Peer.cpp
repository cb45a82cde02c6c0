#include "Peer.h"

#include <QNetworkProxy>
#include <QTimer>

namespace muster::test {

bool waitUntil(const std::function<bool()> &holds)
{
    QTimer deadline;
    deadline.setSingleShot(true);
    deadline.start(std::chrono::seconds(10));
    while (!holds() && deadline.isActive())
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    return holds();
}

Peer::Peer(quint16 port)
{
    QObject::connect(&socket, &QTcpSocket::readyRead, [this] { inbox.feed(socket.readAll()); });
    socket.setProxy(QNetworkProxy::NoProxy);
    socket.connectToHost(QHostAddress::LocalHost, port);
    socket.waitForConnected();
    socket.setSocketOption(QAbstractSocket::LowDelayOption, 1);
}

void Peer::sendBytes(const QByteArray &bytes)
{
    socket.write(bytes);
    socket.flush();
}

wire::HelloAck Peer::hello(const QString &name, WatchFlags watch)
{
    send(wire::Hello{.watch = watch, .name = name});
    return await<wire::HelloAck>();
}

void Peer::stopReading()
{
    QObject::disconnect(&socket, &QTcpSocket::readyRead, nullptr, nullptr);
    socket.setReadBufferSize(1);
}

} // namespace muster::test
