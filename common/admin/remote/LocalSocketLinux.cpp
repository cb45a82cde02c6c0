#include "LocalSocket.h"

#include <QFile>
#include <QLocalServer>
#include <QLocalSocket>
#include <QRandomGenerator>
#include <QRegularExpression>

#include <map>
#include <sys/socket.h>
#include <unistd.h>

// The socket is in the abstract namespace: it vanishes with its process, and needs no directory that a
// service and a shell both see. Anyone can take any name there, so a name ends in a random number, clients
// look it up in the kernel's list, and both ends ask the kernel who the other is.

namespace muster::remote {
namespace {

using namespace Qt::StringLiterals;
using Socket = std::unique_ptr<QLocalSocket>;

constexpr uid_t Root = 0;

QString prefixFor(quint16 port)
{
    return u"muster-admin/%1/"_s.arg(port);
}

std::optional<uid_t> peerUser(const QLocalSocket &socket)
{
    ucred peer{};
    socklen_t size = sizeof peer;
    if (getsockopt(int(socket.socketDescriptor()), SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0)
        return std::nullopt;
    return peer.uid;
}

Result<QStringList> namesFor(quint16 port)
{
    QFile list(u"/proc/net/unix"_s);
    if (!list.open(QIODevice::ReadOnly))
        return Failure{u"%1 cannot be read: %2"_s.arg(list.fileName(), list.errorString())};
    const QRegularExpression pattern(u" @(%1[0-9a-f]+)\n"_s.arg(prefixFor(port)));
    QStringList names;
    for (const QRegularExpressionMatch &match : pattern.globalMatch(QString::fromLatin1(list.readAll())))
        names.append(match.captured(1));
    names.removeDuplicates(); // Each accepted socket is listed under its listener's name.
    return names;
}

/// What answers to a port's names: how many for each user, and a socket to one of each user's.
struct Claims {
    std::map<uid_t, int> counts;
    std::map<uid_t, Socket> sockets;
};

Claims connectToEach(const QStringList &names)
{
    Claims claims;
    for (const QString &name : names) {
        auto socket = std::make_unique<QLocalSocket>();
        socket->setSocketOptions(QLocalSocket::AbstractNamespaceOption);
        socket->connectToServer(name);
        const bool connected = socket->state() == QLocalSocket::ConnectedState;
        if (const std::optional<uid_t> user = connected ? peerUser(*socket) : std::nullopt) {
            ++claims.counts[*user];
            claims.sockets[*user] = std::move(socket);
        }
    }
    return claims;
}

Result<uid_t> chooseUser(const std::map<uid_t, int> &counts)
{
    const uid_t self = geteuid();
    if (counts.contains(self))
        return self;
    if (counts.size() > 1)
        return Failure{u"several users have a server on that port; run this as the one you mean"_s};
    const uid_t other = counts.begin()->first;
    if (self != Root)
        return Failure{u"it belongs to user %1; run this as that user or as root"_s.arg(other)};
    return other;
}

} // namespace

std::optional<Failure> listenLocally(QLocalServer &server, quint16 port)
{
    server.setSocketOptions(QLocalServer::AbstractNamespaceOption);
    if (!server.listen(prefixFor(port) + QString::number(QRandomGenerator::system()->generate64(), 16)))
        return Failure{server.errorString()};
    return std::nullopt;
}

bool mayAttach(const QLocalSocket &accepted)
{
    const std::optional<uid_t> user = peerUser(accepted);
    return user == geteuid() || user == Root;
}

Result<Socket> connectLocally(quint16 port)
{
    const Result<QStringList> names = namesFor(port);
    if (!names)
        return Failure{names.problem()};
    if (names->isEmpty())
        return Failure{u"no server on this machine has that as its first port"_s};
    Claims claims = connectToEach(*names);
    if (claims.counts.empty())
        return Failure{u"it accepts no connections"_s};
    const Result<uid_t> user = chooseUser(claims.counts);
    if (!user)
        return Failure{user.problem()};
    if (claims.counts[*user] > 1)
        return Failure{u"several servers have that port, at different addresses; use --admin-listen"_s};
    return std::move(claims.sockets[*user]);
}

} // namespace muster::remote
