#include "net/TcpTransport.h"

#include "util/Time.h"

#include <QDeadlineTimer>
#include <QNetworkProxy>
#include <QTcpSocket>
#include <QTimer>

namespace muster::sdk {
namespace {

using namespace Qt::StringLiterals;

constexpr auto Linger = 5s;
constexpr auto LingerAtExit = 1s;

/// Short, because a server on this same thread cannot answer while it is blocked.
constexpr int WaitForServersCloseMs = 50;

QString explain(const QTcpSocket &socket, const Endpoint &server)
{
    switch (socket.error()) {
    case QAbstractSocket::ConnectionRefusedError:
        return u"Nothing is listening at %1"_s.arg(server.hostAndPort());
    case QAbstractSocket::HostNotFoundError:
        return u"No host named %1 was found"_s.arg(server.host);
    case QAbstractSocket::RemoteHostClosedError:
        return u"The connection to %1 was closed"_s.arg(server.hostAndPort());
    default:
        return u"Cannot reach %1: %2"_s.arg(server.hostAndPort(), socket.errorString());
    }
}

bool isOpen(const QTcpSocket &socket)
{
    return socket.state() != QAbstractSocket::UnconnectedState;
}

} // namespace

TcpTransport::TcpTransport(const Endpoint &server, QObject &owner, const std::function<void()> &notify)
    : QObject(&owner), m_socket(new QTcpSocket(&owner))
{
    connect(m_socket, &QTcpSocket::connected, this,
            [this] { m_socket->setSocketOption(QAbstractSocket::LowDelayOption, 1); });
    connect(m_socket, &QTcpSocket::readyRead, this, [this, notify] {
        m_input += m_socket->readAll();
        notify();
    });
    connect(m_socket, &QTcpSocket::errorOccurred, this, [this, server, notify] {
        m_failure = m_failure.value_or(explain(*m_socket, server));
        notify();
    });
    m_socket->setProxy(QNetworkProxy::NoProxy); // Qt would send a game's traffic to http_proxy.
    m_socket->connectToHost(server.host, server.port);
}

TcpTransport::~TcpTransport()
{
    if (m_socket)
        m_socket->disconnect(this);
    delete m_socket;
}

void TcpTransport::write(QByteArrayView bytes)
{
    if (m_failure)
        return;
    m_socket->write(bytes.data(), bytes.size());
    if (m_socket->state() == QAbstractSocket::ConnectedState)
        m_socket->flush();
}

/// The server closes after a Goodbye. Closing first, with input unread, would send a reset that can destroy
/// it.
void TcpTransport::close()
{
    if (m_failure)
        return;
    QTcpSocket *socket = std::exchange(m_socket, nullptr);
    socket->disconnect(this);
    connect(socket, &QTcpSocket::readyRead, socket, [socket] { socket->skip(socket->bytesAvailable()); });
    connect(socket, &QTcpSocket::errorOccurred, socket, &QObject::deleteLater);
    QTimer::singleShot(Linger, socket, &QObject::deleteLater);
}

void TcpTransport::finishClosing(QObject &owner)
{
    const QDeadlineTimer deadline(LingerAtExit);
    for (QTcpSocket *socket : owner.findChildren<QTcpSocket *>()) {
        // Waiting for a name lookup would block without a limit.
        if (socket->state() == QAbstractSocket::HostLookupState)
            continue;
        while (isOpen(*socket) && socket->bytesToWrite() > 0 && !deadline.hasExpired())
            socket->waitForBytesWritten(int(deadline.remainingTime()));
        if (isOpen(*socket) && !deadline.hasExpired())
            socket->waitForDisconnected(WaitForServersCloseMs);
    }
}

} // namespace muster::sdk
