#include "Execute.h"
#include "Suite.h"
#include "Transports.h"
#include "transport/WebSocketLayer.h"

#include <QtEndian>

#include <QProcess>
#include <QStandardPaths>
#include <QTimer>

using namespace muster;
using namespace muster::test;
using namespace muster::wire;

class WebSocketTest : public QObject
{
    Q_OBJECT

    static constexpr int MaxMessage = 256 * 1024;

    static ServerSettings trusting(const QStringList &proxies)
    {
        ServerSettings settings;
        for (const QString &proxy : proxies)
            settings.transport.trustedProxies.append(*AddressRange::parse(proxy));
        return settings;
    }

    /// The set-up in docs/security.md. It dials from 127.0.0.2, so that it can be told from the player.
    static QByteArray nginxConfiguration(const QString &folder, quint16 port, quint16 serverPort)
    {
        const Certificates::Pair &pair = Certificates::shared().server();
        QString text = "daemon off; master_process off; pid nginx.pid; events {} http { access_log off; ";
        for (const char *kind : {"client_body", "proxy", "fastcgi", "uwsgi", "scgi"})
            text += QString("%1_temp_path %2; ").arg(kind, folder);
        text +=
            QString("server { listen 127.0.0.1:%1 ssl; ssl_certificate %2; ssl_certificate_key %3; "
                    "location /play { proxy_pass http://127.0.0.1:%4; proxy_bind 127.0.0.2; "
                    "proxy_http_version 1.1; "
                    "proxy_set_header Upgrade $http_upgrade; proxy_set_header Connection upgrade; "
                    "proxy_set_header X-Forwarded-For $proxy_add_x_forwarded_for; } } }")
                .arg(QString::number(port), pair.certificateFile, pair.keyFile, QString::number(serverPort));
        return text.toUtf8();
    }

private slots:
    void init() { QTest::failOnWarning(QRegularExpression(".")); }

    void originsAsTyped()
    {
        QCOMPARE(*parseOrigin(" HTTPS://Game.Example:443/ "), "https://game.example");
        QCOMPARE(*parseOrigin("http://bücher.example:8080"), "http://xn--bcher-kva.example:8080");
        for (const char *text :
             {"capacitor://localhost", "app://.", "app://-", "file://", "tauri://localhost",
              "http://tauri.localhost", "chrome-extension://abcdef", "moz-extension://0a-1b"})
            QCOMPARE(*parseOrigin(text), text);
        QCOMPARE(*parseOrigin("file:///"), "file://");
        for (const char *text : {"", "game.example", "game.example:80", "https://game.example/play",
                                 "wss://game.example", "https://*.example"})
            QVERIFY2(parseOrigin(text).problem().contains("not a web origin"), text);
    }

    void origins_data()
    {
        QTest::addColumn<QStringList>("allowed");
        QTest::addColumn<QByteArrayList>("headers");
        QTest::addColumn<int>("status");
        const QStringList game{"https://game.example"};
        QTest::newRow("no browser") << game << QByteArrayList() << 101;
        QTest::newRow("listed") << game << QByteArrayList{"origin:https://game.example"} << 101;
        QTest::newRow("longer") << game << QByteArrayList{"Origin: https://game.example.test"} << 403;
        QTest::newRow("other scheme") << game << QByteArrayList{"Origin: http://game.example"} << 403;
        QTest::newRow("two") << game << QByteArrayList{"Origin: https://game.example", "Origin: null"} << 403;
        QTest::newRow("localhost, unlisted") << game << QByteArrayList{"Origin: http://localhost"} << 403;
        QTest::newRow("an app") << QStringList("app://.") << QByteArrayList{"Origin: app://."} << 101;
        QTest::newRow("a cookie of 9 kB")
            << game << QByteArrayList{"Cookie: " + QByteArray(9000, 'x')} << 101;
        QTest::newRow("any") << QStringList("*") << QByteArrayList{"Origin: null"} << 101;
        QTest::newRow("default, localhost")
            << QStringList() << QByteArrayList{"Origin: http://localhost:5173"} << 101;
        QTest::newRow("default, ::1") << QStringList() << QByteArrayList{"Origin: http://[::1]:5173"} << 101;
        QTest::newRow("default, look-alike")
            << QStringList() << QByteArrayList{"Origin: http://localhost.example"} << 403;
        QTest::newRow("default, a file") << QStringList() << QByteArrayList{"Origin: null"} << 403;
    }

    void origins()
    {
        QFETCH(QStringList, allowed);
        QFETCH(QByteArrayList, headers);
        EveryListener server({.transport = {.allowedOrigins = allowed}});
        QTEST(Peer(server.at(Scheme::Ws), headers).webSocket.status, "status");
    }

    void thePlayersAddress_data()
    {
        QTest::addColumn<QStringList>("proxies");
        QTest::addColumn<QStringList>("forwarded");
        QTest::addColumn<QString>("address");
        const QStringList local{"127.0.0.1"};
        QTest::newRow("no proxy") << QStringList() << QStringList{"192.0.2.1"} << "127.0.0.1";
        QTest::newRow("another proxy")
            << QStringList{"192.0.2.0/24"} << QStringList{"192.0.2.1"} << "127.0.0.1";
        QTest::newRow("no header") << local << QStringList() << "127.0.0.1";
        QTest::newRow("forged") << local << QStringList{"junk, 127.0.0.1,192.0.2.1"} << "192.0.2.1";
        QTest::newRow("two headers") << local << QStringList{"192.0.2.1", "192.0.2.2"} << "192.0.2.2";
        QTest::newRow("two proxies") << QStringList{"127.0.0.1", "198.51.100.0/24"}
                                     << QStringList{"192.0.2.1, 192.0.2.2, 198.51.100.7"} << "192.0.2.2";
        QTest::newRow("IPv6") << local << QStringList{"2001:db8::1"} << "2001:db8::1";
        QTest::newRow("IPv6 and port") << local << QStringList{"[2001:db8::1]:5000"} << "2001:db8::1";
        QTest::newRow("IPv4 and port") << local << QStringList{"192.0.2.1:5000"} << "192.0.2.1";
        QTest::newRow("refused") << local << QStringList{"unknown"} << "";
    }

    void thePlayersAddress()
    {
        QFETCH(QStringList, proxies);
        QFETCH(QStringList, forwarded);
        QByteArrayList headers;
        for (const QString &value : forwarded)
            headers.append("X-Forwarded-For: " + value.toLatin1());
        EveryListener server(trusting(proxies));
        QTEST(addressSeenBy(server, [&] { return std::make_unique<Peer>(server.at(Scheme::Ws), headers); }),
              "address");
    }

    void limitsAndBansSeeThePlayer()
    {
        ServerSettings settings = trusting({"127.0.0.1"});
        settings.limits.maxPerAddress = 1;
        EveryListener server(settings);
        const auto from = [&](const QByteArray &address) {
            return Peer(server.at(Scheme::Ws), {"X-Forwarded-For: " + address});
        };
        Peer first = from("192.0.2.1");
        first.hello();
        Peer second = from("192.0.2.1");
        second.send(Hello{});
        QCOMPARE(second.await<Goodbye>().reason, CloseReason::ServerFull);
        execute(admin::Ban{"192.0.2.2"}, server.server());
        QCOMPARE(from("192.0.2.2").await<Goodbye>().reason, CloseReason::Banned);
        from("192.0.2.3").hello();
    }

    void throughNginx()
    {
        const QString program = QStandardPaths::findExecutable("nginx", {"/usr/sbin", "/usr/bin"});
        if (program.isEmpty() || !Certificates::areAvailable())
            QSKIP("Needs nginx and the openssl program");
        EveryListener server(trusting({"127.0.0.2"}));
        const Endpoint front{.port = freePort(), .scheme = Scheme::Wss, .path = "/play"};
        const QTemporaryDir folder;
        QProcess nginx;
        const QScopeGuard stop([&] {
            nginx.kill();
            nginx.waitForFinished();
        });
        nginx.start(program, {"-p", folder.path(), "-e", "stderr", "-c",
                              Certificates::shared().save(nginxConfiguration(folder.path(), front.port,
                                                                             server.at(Scheme::Ws).port))});
        QTRY_VERIFY2(QFile::exists(folder.filePath("nginx.pid")), nginx.readAllStandardError());

        const QByteArrayList forged{"X-Forwarded-For: 192.0.2.1"};
        QCOMPARE(addressSeenBy(server, [&] { return std::make_unique<Peer>(front, forged); }), "127.0.0.1");
        QCOMPARE(Peer(front, {"Origin: https://game.example"}).webSocket.status, 403);
        Peer host(server.port());
        Peer guest(front);
        shareRoom(host, guest);
        execute(admin::Ban{"127.0.0.1"}, server.server());
        QCOMPARE(guest.await<Goodbye>().reason, CloseReason::Banned);
        QCOMPARE(Peer(front, forged).await<Goodbye>().reason, CloseReason::Banned);
    }

    void badRequests_data()
    {
        QTest::addColumn<QByteArray>("request");
        QTest::addColumn<int>("status");
        QTest::addColumn<QByteArray>("reason");
        QTest::newRow("a page") << QByteArray("GET / HTTP/1.1\r\nHost: a\r\n\r\n") << 400
                                << QByteArray("takes ws://");
        QTest::newRow("unfinished") << upgradeRequest().chopped(2) << 408 << QByteArray("more than 300ms");
        QTest::newRow("huge") << upgradeRequest({}, {"Cookie: " + QByteArray(17'000, 'x')}) << 431
                              << QByteArray("16KiB");
        QTest::newRow("huge, and more follows")
            << upgradeRequest({}, {"Cookie: " + QByteArray(900'000, 'x')}) << 431 << QByteArray("16KiB");
        QTest::newRow("old version") << upgradeRequest().replace(": 13", ": 8") << 400 << QByteArray();
    }

    void badRequests()
    {
        QFETCH(QByteArray, request);
        QFETCH(QByteArray, reason);
        EveryListener server({.transport = {.handshakeTimeout = 300ms}});
        Peer peer(server.at(Scheme::Ws).port);
        disconnect(&peer.socket, &QTcpSocket::readyRead, nullptr, nullptr);
        peer.sendBytes(request);
        QVERIFY(waitUntil([&] { return peer.isClosed(); }));
        peer.webSocket.feed(peer.socket.readAll());
        QTEST(peer.webSocket.status, "status");
        QVERIFY2(peer.webSocket.reason.contains(reason), peer.webSocket.reason);
    }

    void badFrames_data()
    {
        QTest::addColumn<Scheme>("scheme");
        QTest::addColumn<QByteArray>("bytes");
        QTest::addColumn<int>("closeCode");
        for (const Scheme scheme : availableSchemes().mid(availableSchemes().indexOf(Scheme::Ws))) {
            const auto row = [scheme](const char *name) -> QTestData & {
                return QTest::newRow(nameOfScheme(scheme) + ", " + name) << scheme;
            };
            row("text") << webSocketFrame(Opcode::Text, "hello") << 1003;
            row("unmasked") << QByteArray::fromHex("820100") << 1002;
            row("reserved bits") << QByteArray::fromHex("c28000000000") << 1002;
            row("a stray continuation") << webSocketFrame(Opcode::Continuation, "x") << 1002;
            row("a long ping") << webSocketFrame(Opcode::Ping, QByteArray(126, 'x')) << 1002;
            row("a close") << webSocketFrame(Opcode::Close, QByteArray::fromHex("03e9")) << 1000;
            row("pings") << webSocketFrame(Opcode::Ping, {}).repeated(100'000) << 1008;
            row("pongs") << webSocketFrame(Opcode::Pong, {}).repeated(100'000) << 1008;
            row("empty messages") << webSocketFrame(Opcode::Binary, {}).repeated(100'000) << 1008;
            row("a bad packet") << webSocketFrame(Opcode::Binary, QByteArray(4, 0)) << 1000;
        }
    }

    void badFrames()
    {
        QFETCH(Scheme, scheme);
        QFETCH(QByteArray, bytes);
        EveryListener server;
        Peer peer(server.at(scheme));
        peer.socket.write(bytes);
        QVERIFY(waitUntil([&] { return peer.isClosed(); }));
        QTEST(peer.webSocket.closeCode, "closeCode");
        QTRY_COMPARE(server.server().status().connections, 0);
    }

    void aLargeMessageAndAPingPass()
    {
        EveryListener server({.limits = {.maxBandwidth = 0}});
        Peer peer(server.at(availableSchemes().last()));
        QByteArray packet = bytesOf(Ping{1}).leftJustified(MaxMessage / 32, 0);
        qToBigEndian(quint16(packet.size()), packet.data());
        peer.socket.write(webSocketFrame(Opcode::Ping, "hi")
                          + webSocketFrame(Opcode::Binary, packet.repeated(32)));
        for (int count = 0; count < 32; ++count)
            QCOMPARE(peer.await<Pong>().stamp, 1U);
        QCOMPARE(peer.webSocket.pongs, 1);
    }

    void aSubprotocolIsChosen_data()
    {
        QTest::addColumn<QByteArray>("offered");
        QTest::addColumn<QByteArray>("chosen");
        QTest::newRow("Emscripten") << QByteArray("base64, binary") << QByteArray("binary");
        QTest::newRow("another") << QByteArray("game.v1,game.v2") << QByteArray("game.v1");
    }

    void aSubprotocolIsChosen()
    {
        QFETCH(QByteArray, offered);
        QFETCH(QByteArray, chosen);
        EveryListener server;
        Peer peer(server.at(Scheme::Ws).port);
        disconnect(&peer.socket, &QTcpSocket::readyRead, nullptr, nullptr);
        peer.sendBytes(upgradeRequest({}, {"Sec-WebSocket-Protocol: " + offered}));
        QVERIFY(peer.socket.waitForReadyRead());
        QVERIFY(peer.socket.readAll().contains("\r\nSec-WebSocket-Protocol: " + chosen + "\r\n"));
    }

    void framesMayFollowTheRequestAtOnce()
    {
        EveryListener server;
        Peer peer(server.at(Scheme::Ws).port);
        disconnect(&peer.socket, &QTcpSocket::readyRead, nullptr, nullptr);
        connect(&peer.socket, &QTcpSocket::readyRead,
                [&] { peer.inbox.feed(peer.webSocket.feed(peer.socket.readAll())); });
        peer.sendBytes(upgradeRequest() + webSocketFrame(Opcode::Binary, bytesOf(Ping{7})));
        QCOMPARE(peer.await<Pong>().stamp, 7U);
    }

    void aFrameIsPassedOnBeforeItEnds()
    {
        EveryListener server;
        Peer peer(server.at(Scheme::Ws));
        peer.socket.write(webSocketFrame(Opcode::Binary, bytesOf(Ping{1}, Ping{2})).chopped(3));
        QCOMPARE(peer.await<Pong>().stamp, 1U);
    }

    void aBacklogLeavesInSmallMessages()
    {
        std::string output;
        const std::string backlog(20'000, 'z');
        WebSocketLayer(WebSocketLayer::Role::Server).seal(std::array<ByteView, 3>{"x", backlog, "y"}, output);
        QCOMPARE(toQByteArray(output).first(5).toHex(), "827e200078");
        QCOMPARE(output.size(), 20'002U + 3 * 4);
        QCOMPARE(WebSocketReader().feed("HTTP/1.1 101 \r\n\r\n" + toQByteArray(output)),
                 'x' + toQByteArray(backlog) + 'y');
    }

    void unreadPongsCannotPileUp()
    {
        EveryListener server({.limits = {.maxRate = 0}});
        Peer peer(server.at(Scheme::Ws));
        peer.hello();
        peer.stopReading();
        peer.socket.write(webSocketFrame(Opcode::Ping, QByteArray(125, 'x')).repeated(200'000));
        QTimer poll;
        poll.start(10ms);
        QVERIFY(waitUntil([&] { return server.server().status().awaySessions == 1; }));
    }
};

MUSTER_SUITE(WebSocketTest, QCoreApplication)
#include "WebSocketTest.moc"
