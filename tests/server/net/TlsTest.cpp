#include "platform/Tls.h"
#include "ServerProcess.h"
#include "Suite.h"
#include "Transports.h"
#include "transport/TlsLayer.h"

#include <QNetworkProxy>
#include <QSslSocket>

#include <csignal>
#include <list>

using namespace muster;
using namespace muster::test;
using namespace muster::wire;

class TlsTest : public QObject
{
    Q_OBJECT

    static Certificates &files() { return Certificates::shared(); }

    static QSslCertificate shownBy(const Endpoint &server)
    {
        const Peer peer(server);
        return static_cast<QSslSocket &>(peer.socket).peerCertificate();
    }

    static QSslCertificate in(const Certificates::Pair &pair)
    {
        return QSslCertificate(Certificates::read(pair.certificateFile));
    }

    static void overwrite(const QString &target, const QString &source)
    {
        QVERIFY(QFile::remove(target) && QFile::copy(source, target));
    }

    /// What `openssl s_client` prints when it sends a Ping and a Goodbye.
    static QByteArray talkWithOpenSsl(quint16 port, const QStringList &options)
    {
        QProcess client;
        client.setProcessChannelMode(QProcess::MergedChannels);
        client.start("openssl", QStringList{"s_client", "-connect", Endpoint{.port = port}.hostAndPort(),
                                            "-ign_eof", "-CAfile", files().caFile(), "-verify_hostname",
                                            "localhost", "-verify_return_error"}
                                    + options);
        client.write(bytesOf(Ping{42}) + bytesOf(Goodbye{}));
        client.waitForFinished();
        return client.readAll();
    }

private slots:
    void initTestCase()
    {
        if (!Certificates::areAvailable())
            QSKIP("Needs the openssl program");
    }

    void openSslSpeaksVersionsFrom12()
    {
        EveryListener server;
        const quint16 port = server.at(Scheme::Tls).port;
        for (const char *version : {"-tls1_2", "-tls1_3"}) {
            const QByteArray output = talkWithOpenSsl(port, {version});
            QVERIFY2(output.contains("Verification: OK") && output.contains(bytesOf(Pong{42})), output);
        }
        const QByteArray output = talkWithOpenSsl(port, {"-tls1_1", "-cipher", "DEFAULT:@SECLEVEL=0"});
        QVERIFY2(output.contains("alert protocol version"), output);
    }

    void aSessionIsResumedAndClosedProperly()
    {
        EveryListener server;
        const quint16 port = server.at(Scheme::Tls).port;
        for (const char *version : {"-tls1_2", "-tls1_3"}) {
            const QString session = files().save({});
            const QByteArray first = talkWithOpenSsl(port, {version, "-sess_out", session});
            QVERIFY2(first.contains("\nNew, TLS") && first.endsWith("closed\n"),
                     first.toPercentEncoding(" \n"));
            QVERIFY(talkWithOpenSsl(port, {version, "-sess_in", session}).contains("\nReused, TLS"));
        }
    }

    void atTheCapThoseThatHaveBegunFinish()
    {
        EveryListener server({.transport = {.maxHandshakes = 8, .handshakeTimeout = 1min}});
        const Endpoint endpoint = server.at(Scheme::Tls);
        TlsLayer tls(TlsContext::forClient(Certificates::read(files().caFile())), "localhost");
        Peer begun(endpoint.port);
        disconnect(&begun.socket, &QTcpSocket::readyRead, nullptr, nullptr);
        const auto exchange = [&] {
            std::string output;
            begun.inbox.feed(tls.open(begun.socket.readAll(), output));
            begun.sendBytes(toQByteArray(output));
        };
        exchange();
        QVERIFY(begun.socket.waitForReadyRead());

        std::list<Peer> others;
        for (int count = 0; count < 30; ++count)
            others.emplace_back(endpoint.port);
        QCOMPARE(others.front().await<Goodbye>().reason, CloseReason::ServerFull);
        connect(&begun.socket, &QTcpSocket::readyRead, exchange);
        exchange();
        begun.await<Welcome>();
    }

    void aRunOfKeyUpdatesEndsTheLink()
    {
        EveryListener server;
        QProcess client;
        client.setProcessChannelMode(QProcess::MergedChannels);
        client.start("openssl", {"s_client", "-tls1_3", "-connect", server.at(Scheme::Tls).hostAndPort()});
        QTRY_COMPARE(server.server().status().connections, 1);
        QByteArray output;
        for (int count = 1; count <= 9; ++count) {
            QCOMPARE(server.server().status().connections, 1);
            client.write("k\n");
            QTRY_COMPARE((output += client.readAll()).count("KEYUPDATE"), count);
        }
        QTRY_COMPARE(server.server().status().connections, 0);
        QVERIFY(client.state() == QProcess::NotRunning || client.waitForFinished());
    }

    void anRsaChainIsSentWhole()
    {
        const Certificates::Pair intermediate = files().issue({.isAuthority = true});
        const Certificates::Pair leaf = files().issue({.key = "rsa:2048", .issuer = intermediate});
        EveryListener server(
            {.transport = {files().save(in(leaf).toPem() + in(intermediate).toPem()), leaf.keyFile}});
        Peer(server.at(Scheme::Tls)).await<Welcome>();
    }

    void aListenerWithoutAPairNamesTheOptions()
    {
        ServerThread server({.listen = {{.port = 0}, {.port = 0, .scheme = Scheme::Tls}}});
        QCOMPARE(server.start().problem(),
                 "Cannot listen on tls://127.0.0.1:0: TLS needs both --tls-cert and --tls-key");
        QCOMPARE(server.status().listeners, {});
    }

#ifdef Q_OS_UNIX
    void sighupReloadsAndABadPairKeepsTheOld()
    {
        const Certificates::Pair live = files().issue({});
        const Certificates::Pair next = files().issue({});
        const QSslCertificate first = in(live);
        ServerProcess server(
            {"--listen", "tls://127.0.0.1:0", "--tls-cert", live.certificateFile, "--tls-key", live.keyFile});
        const Endpoint endpoint = *Endpoint::parse(server.url());
        Peer early(endpoint);

        overwrite(live.certificateFile, next.certificateFile);
        server.sendSignal(SIGHUP);
        QTRY_VERIFY(server.log().contains("does not belong"));
        QCOMPARE(shownBy(endpoint), first);

        overwrite(live.keyFile, next.keyFile);
        server.sendSignal(SIGHUP);
        QTRY_COMPARE(shownBy(endpoint), in(next));
        early.send(Ping{7});
        QCOMPARE(early.await<Pong>().stamp, 7U);
    }
#endif

    void aHandshakeHasADeadline()
    {
        EveryListener server({.transport = {.handshakeTimeout = 200ms}});
        Peer silent(server.at(Scheme::Tls).port);
        Peer halfway(server.at(Scheme::Tls).port);
        halfway.sendBytes("\x16\x03\x01");
        QCOMPARE(silent.await<Goodbye>().text, "The handshake took more than 200ms");
        QVERIFY(waitUntil([&] { return silent.isClosed() && halfway.isClosed(); }));
        QCOMPARE(server.server().status().connections, 0);
    }

    void atTheCapTheGreediestAddressPays()
    {
        EveryListener server(
            {.transport = {.maxHandshakes = 16, .handshakeTimeout = 1min}}); // Half are for ws://.
        const Endpoint endpoint = server.at(Scheme::Tls);
        QSslSocket patient;
        patient.setProxy(QNetworkProxy::NoProxy);
        if (!patient.bind(QHostAddress("127.0.0.2")))
            QSKIP("Needs a second loopback address");
        patient.connectToHost(endpoint.host, endpoint.port);
        QVERIFY(patient.waitForConnected());

        std::list<Peer> crowd;
        for (int count = 0; count < 30; ++count)
            crowd.emplace_back(endpoint.port);
        QCOMPARE(crowd.front().await<Goodbye>().reason, CloseReason::ServerFull);
        QTRY_COMPARE(std::ranges::count(crowd, false, &Peer::isClosed), 7);

        patient.setSslConfiguration(*tls::clientConfiguration(files().caFile()));
        patient.startClientEncryption();
        QVERIFY(patient.waitForReadyRead());
    }

    void aDamagedRecordEndsTheLinkAtOnce()
    {
        EveryListener server;
        Peer peer(server.at(Scheme::Tls));
        peer.hello();
        peer.socket.findChild<QTcpSocket *>()->write(QByteArray::fromHex("1703030020") + QByteArray(32, 'x'));
        QTRY_COMPARE(server.server().status().awaySessions, 1);
    }
};

MUSTER_SUITE(TlsTest, QCoreApplication)
#include "TlsTest.moc"
