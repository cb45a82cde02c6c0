#pragma once

#include "Certificates.h"
#include "Peer.h"
#include "TestServer.h"
#include "wire/RoomEvents.h"
#include "wire/RoomRequests.h"

#include <QLoggingCategory>
#include <QTcpServer>

Q_DECLARE_METATYPE(muster::Scheme)

namespace muster::test {

/// Those that this build and this machine can do.
inline QList<Scheme> availableSchemes()
{
    QList<Scheme> schemes{Scheme::Tcp, Scheme::Tls, Scheme::Ws, Scheme::Wss};
#ifdef MUSTER_HAS_OPENSSL
    if (!Certificates::areAvailable())
#endif
        schemes.removeIf([](Scheme scheme) { return Endpoint{.scheme = scheme}.isEncrypted(); });
    return schemes;
}

inline QByteArray nameOfScheme(Scheme scheme)
{
    return Endpoint{.scheme = scheme}.url().section(':', 0, 0).toLatin1();
}

/// A server with a listener for each available scheme.
class EveryListener : public TestServer
{
public:
    explicit EveryListener(ServerSettings settings = {}) : TestServer(completed(std::move(settings)))
    {
        QLoggingCategory::setFilterRules("muster.*.info=false");
        for (const QString &url : server().status().listeners)
            m_endpoints.insert(Endpoint::parse(url)->scheme, *Endpoint::parse(url));
    }

    Endpoint at(Scheme scheme) const { return m_endpoints.value(scheme); }

private:
    static ServerSettings completed(ServerSettings settings)
    {
        settings.listen.clear();
        for (const Scheme scheme : availableSchemes())
            settings.listen.append({.port = 0, .scheme = scheme});
        if (settings.transport.keyFile.isEmpty() && Certificates::areAvailable()) {
            settings.transport.certificateFile = Certificates::shared().server().certificateFile;
            settings.transport.keyFile = Certificates::shared().server().keyFile;
        }
        return settings;
    }

    QMap<Scheme, Endpoint> m_endpoints;
};

/// Where the server says that the peer which `join` makes comes from, without the port.
inline QString addressSeenBy(TestServer &server, const std::function<std::unique_ptr<Peer>()> &join)
{
    QString address;
    const QObject listening;
    QObject::connect(&server.admin(), &admin::Admin::updated, &listening, [&](const admin::Update &update) {
        for (const admin::SessionRow &row : update.sessions.changed)
            address = Endpoint::parse(row.address)->host;
    });
    const std::unique_ptr<Peer> peer = join();
    waitUntil([&] { return !address.isEmpty() || peer->isClosed(); });
    return address;
}

/// For a program that cannot pick its own.
inline quint16 freePort()
{
    QTcpServer finder;
    finder.listen(QHostAddress::LocalHost);
    return finder.serverPort();
}

/// Puts both in a new room, and returns the guest's session.
inline wire::HelloAck shareRoom(Peer &host, Peer &guest)
{
    host.hello();
    host.send(wire::CreateRoom{});
    wire::HelloAck answer = guest.hello();
    guest.send(wire::JoinRoom{host.await<wire::RoomCreated>().room});
    guest.await<wire::RoomJoined>();
    return answer;
}

} // namespace muster::test
