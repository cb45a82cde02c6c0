#include "LocalSocket.h"

#include <QDir>
#include <QLocalServer>
#include <QLocalSocket>
#include <QStandardPaths>

// A socket file in this user's private runtime directory, or on Windows a pipe that only this user can open.

namespace muster::remote {
namespace {

using namespace Qt::StringLiterals;

QString nameFor(quint16 port)
{
#ifdef Q_OS_WIN
    return u"muster-admin-%1-%2"_s.arg(qEnvironmentVariable("USERNAME"), QString::number(port));
#else
    const QDir directory(QStandardPaths::writableLocation(QStandardPaths::RuntimeLocation));
    return directory.filePath(u"muster-admin-%1"_s.arg(port));
#endif
}

} // namespace

std::optional<Failure> listenLocally(QLocalServer &server, quint16 port)
{
    if (connectLocally(port))
        return Failure{u"another server has the same first port"_s};
    QLocalServer::removeServer(nameFor(port)); // Left by a crash.
    server.setSocketOptions(QLocalServer::UserAccessOption);
    if (!server.listen(nameFor(port)))
        return Failure{server.errorString()};
    return std::nullopt;
}

// The system has checked the socket's permissions.
bool mayAttach(const QLocalSocket & /*accepted*/)
{
    return true;
}

Result<std::unique_ptr<QLocalSocket>> connectLocally(quint16 port)
{
    auto socket = std::make_unique<QLocalSocket>();
    socket->connectToServer(nameFor(port));
    if (socket->state() == QLocalSocket::UnconnectedState)
        return Failure{u"this user has no server on this machine with that as its first port"_s};
    return socket;
}

} // namespace muster::remote
