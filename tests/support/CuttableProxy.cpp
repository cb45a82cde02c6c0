#include "CuttableProxy.h"

#include "text/Endpoint.h"

#include <QNetworkProxy>
#include <QTcpSocket>

namespace muster::test {
namespace {

void forward(QTcpSocket *from, QTcpSocket *to)
{
    QObject::connect(from, &QTcpSocket::readyRead, to, [=] { to->write(from->readAll()); });
    QObject::connect(from, &QTcpSocket::errorOccurred, to, &QTcpSocket::disconnectFromHost);
}

} // namespace

CuttableProxy::CuttableProxy(quint16 serverPort)
{
    listen(QHostAddress::LocalHost);
    connect(this, &QTcpServer::newConnection, this, [this, serverPort] {
        while (QTcpSocket *client = nextPendingConnection())
            bridge(client, serverPort);
    });
}

QString CuttableProxy::url() const
{
    return Endpoint{.port = port()}.url();
}

void CuttableProxy::cut()
{
    stall();
    for (QTcpSocket *socket : findChildren<QTcpSocket *>()) {
        socket->abort();
        socket->deleteLater();
    }
}

void CuttableProxy::stall()
{
    for (QTcpSocket *socket : findChildren<QTcpSocket *>()) {
        disconnect(socket, &QTcpSocket::readyRead, nullptr, nullptr);
        disconnect(socket, &QTcpSocket::errorOccurred, nullptr, nullptr);
    }
}

void CuttableProxy::bridge(QTcpSocket *client, quint16 serverPort)
{
    if (m_refusing)
        return client->abort();
    auto *server = new QTcpSocket(this);
    server->setProxy(QNetworkProxy::NoProxy);
    server->connectToHost(QHostAddress::LocalHost, serverPort);
    forward(client, server);
    forward(server, client);
}

} // namespace muster::test
