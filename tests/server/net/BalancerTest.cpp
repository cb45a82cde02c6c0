#include "Execute.h"
#include "Suite.h"
#include "Transports.h"

#include <QProcess>
#include <QSslSocket>
#include <QStandardPaths>

using namespace muster;
using namespace muster::test;
using namespace muster::wire;

/// What a load balancer asks of a server, and tells it.
class BalancerTest : public QObject
{
    Q_OBJECT

    static ServerSettings behind(const QString &proxy, const Limits &limits = {})
    {
        return {.limits = limits,
                .transport = {.trustedProxies = {*AddressRange::parse(proxy)}, .proxyProtocol = true}};
    }

    static std::unique_ptr<Peer> from(quint16 port, const QByteArray &address)
    {
        auto peer = std::make_unique<Peer>(port);
        peer->sendBytes("PROXY TCP4 " + address + " 192.0.2.99 5000 7777\r\n");
        return peer;
    }

    static QByteArray ask(const Endpoint &server, const QByteArray &request)
    {
        Peer peer(Endpoint{.port = server.port, .scheme = server.isEncrypted() ? Scheme::Tls : Scheme::Tcp});
        disconnect(&peer.socket, &QTcpSocket::readyRead, nullptr, nullptr);
        peer.sendBytes(request + " HTTP/1.0\r\n\r\n");
        waitUntil([&] { return peer.isClosed(); });
        return peer.socket.readAll();
    }

private slots:
    void healthAndReadiness()
    {
        for (const Scheme scheme : availableSchemes().mid(availableSchemes().indexOf(Scheme::Ws))) {
            EveryListener server({.limits = {.maxSessions = 1}});
            const Endpoint port = server.at(scheme);
            QVERIFY(ask(port, "GET /readyz?x=1").startsWith("HTTP/1.1 200"));
            QVERIFY(ask(port, "HEAD /healthz").endsWith("\r\n\r\n"));
            {
                Peer only(server.port());
                only.await<Welcome>();
                QVERIFY(ask(port, "GET /readyz").startsWith("HTTP/1.1 503"));
            }
            QTRY_VERIFY(ask(port, "GET /readyz").startsWith("HTTP/1.1 200"));
            execute(admin::Drain{}, server.server());
            QVERIFY(ask(port, "GET /readyz").startsWith("HTTP/1.1 503"));
            QVERIFY(ask(port, "GET /healthz").startsWith("HTTP/1.1 200"));
        }
    }

    void headers_data()
    {
        QTest::addColumn<QByteArray>("header");
        QTest::addColumn<QString>("address");
        const auto binary = [](const char *hex) {
            return QByteArray::fromHex("0d0a0d0a000d0a515549540a") + QByteArray::fromHex(hex);
        };
        QTest::newRow("1, IPv4") << QByteArray("PROXY TCP4 192.0.2.1 192.0.2.9 5000 443\r\n") << "192.0.2.1";
        QTest::newRow("1, IPv6") << QByteArray("PROXY TCP6 2001:db8::1 ::1 5000 443\r\n") << "2001:db8::1";
        QTest::newRow("1, unknown") << QByteArray("PROXY UNKNOWN\r\n") << "127.0.0.1";
        QTest::newRow("2, IPv4 and more")
            << binary("21 11 0010 c0000201 c0000209 1388 01bb 04000100") << "192.0.2.1";
        QTest::newRow("2, IPv6") << binary(
            "21 21 0024 20010db8000000000000000000000001 00000000000000000000000000000001 1388 01bb")
                                 << "2001:db8::1";
        QTest::newRow("2, local") << binary("20 00 0000") << "127.0.0.1";
        QTest::newRow("2, cut short") << binary("21 11 0004 c0000201") << "";
        QTest::newRow("1, no address") << QByteArray("PROXY TCP4 nowhere 192.0.2.9 5000 443\r\n") << "";
        QTest::newRow("none") << QByteArray() << "";
    }

    void headers()
    {
        QFETCH(QByteArray, header);
        TestServer server(behind("127.0.0.1"));
        const auto join = [&] {
            auto peer = std::make_unique<Peer>(server.port());
            peer->sendBytes(header + bytesOf(Hello{}));
            return peer;
        };
        QTEST(addressSeenBy(server, join), "address");
    }

    void onlyATrustedProxyIsBelieved()
    {
        TestServer server(behind("192.0.2.200"));
        Peer(server.port()).hello();
        QCOMPARE(from(server.port(), "192.0.2.1")->await<Goodbye>().reason, CloseReason::BadFrame);
    }

    void anAddressMayConnectOnlySoOften()
    {
        TestServer server(behind("127.0.0.1", {.maxPerAddress = 1}));
        from(server.port(), "192.0.2.1")->await<Welcome>();
        from(server.port(), "192.0.2.1")->await<Welcome>();
        const auto goodbye = from(server.port(), "192.0.2.1")->await<Goodbye>();
        QCOMPARE(goodbye.reason, CloseReason::TooFast);
        QVERIFY(goodbye.resumable);
        from(server.port(), "192.0.2.2")->await<Welcome>();
    }

    void aBannedAddressGetsNoHandshake()
    {
        EveryListener server;
        execute(admin::Ban{"127.0.0.1"}, server.server());
        QCOMPARE(Peer(server.at(Scheme::Ws)).webSocket.status, 403);
        if (availableSchemes().contains(Scheme::Tls)) {
            const Peer peer(server.at(Scheme::Tls));
            QVERIFY(peer.isClosed());
            QVERIFY(static_cast<QSslSocket &>(peer.socket).peerCertificate().isNull());
        }
    }

    void throughHaproxy_data()
    {
        QTest::addColumn<Scheme>("scheme");
        QTest::addColumn<QString>("version");
        for (const Scheme scheme : availableSchemes())
            QTest::newRow(nameOfScheme(scheme))
                << scheme << (scheme == Scheme::Ws ? "send-proxy" : "send-proxy-v2");
    }

    // It dials from 127.0.0.2, so that it can be told from the player.
    void throughHaproxy()
    {
        QFETCH(Scheme, scheme);
        QFETCH(QString, version);
        const QString program = QStandardPaths::findExecutable("haproxy", {"/usr/sbin", "/usr/bin"});
        if (program.isEmpty())
            QSKIP("Needs haproxy");
        EveryListener server(behind("127.0.0.2"));
        const Endpoint front{.port = freePort(), .scheme = scheme};
        const QString configuration =
            QString("listen game\n mode tcp\n timeout connect 5s\n timeout client 1m\n timeout server 1m\n"
                    " bind 127.0.0.1:%1\n server one 127.0.0.1:%2 source 127.0.0.2 %3\n")
                .arg(QString::number(front.port), QString::number(server.at(scheme).port), version);
        QProcess haproxy;
        const QScopeGuard stop([&] {
            haproxy.kill();
            haproxy.waitForFinished();
        });
        haproxy.start(program, {"-db", "-f", Certificates::shared().save(configuration.toUtf8())});
        QTRY_VERIFY2(!Peer(front).isClosed(), haproxy.readAllStandardError());

        const auto join = [&] {
            auto peer = std::make_unique<Peer>(front);
            peer->hello();
            return peer;
        };
        QCOMPARE(addressSeenBy(server, join), "127.0.0.1");
    }
};

MUSTER_SUITE(BalancerTest, QCoreApplication)
#include "BalancerTest.moc"
