#include "HealthyRoom.h"
#include "ServerProcess.h"
#include "Suite.h"
#include "platform/Process.h"

#include <QTimer>

#include <list>
#include <sys/resource.h>

#ifndef __has_feature
#define __has_feature(name) 0
#endif

using namespace muster;
using namespace muster::test;
using namespace muster::wire;

/// Misbehaves towards a real server that has little memory, time and descriptors, while a room plays on.
///
/// With MUSTER_REPEAT_SECONDS set, each case is repeated for that long and the room's round trips are
/// printed.
class BadInputTest : public QObject
{
    Q_OBJECT

    static void capResources()
    {
        const auto cap = [](auto resource, rlim_t value) {
            const rlimit limit{value, value};
            setrlimit(resource, &limit);
        };
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__) && !__has_feature(address_sanitizer)     \
    && !__has_feature(thread_sanitizer)
        cap(RLIMIT_DATA, 256 << 20);
#endif
        cap(RLIMIT_CPU, 30);
        cap(RLIMIT_NOFILE, 512);
    }

    static QString summary(const std::vector<Duration> &sorted)
    {
        const auto at = [&](std::size_t percent) { return sorted.at(sorted.size() * percent / 100) / 1us; };
        return QString("p50 %1 us, p99 %2 us of %3").arg(at(50)).arg(at(99)).arg(sorted.size());
    }

    static void withstand(const std::function<void()> &misbehave)
    {
        const std::chrono::seconds repeat(qEnvironmentVariableIntValue("MUSTER_REPEAT_SECONDS"));
        QVERIFY(!room->takeRoundTrips().empty());
        QThread::msleep(repeat / 2ms);
        const std::vector<Duration> usual = room->takeRoundTrips();
        const QDeadlineTimer deadline(repeat);
        int rounds = 0;
        do {
            misbehave();
            ++rounds;
        } while (!deadline.hasExpired() && !QTest::currentTestFailed());
        const std::vector<Duration> during = room->takeRoundTrips();
        QVERIFY2(!during.empty(), qPrintable(server->log().right(1000)));
        if (repeat > 0s)
            qInfo().noquote() << "before:" << summary(usual) << "- during" << rounds
                              << "rounds:" << summary(during);
    }

    static void eachTransport()
    {
        QTest::addColumn<Scheme>("scheme");
        for (const Scheme scheme : {Scheme::Tcp, availableSchemes().last()})
            QTest::newRow(nameOfScheme(scheme)) << scheme;
    }

    static Endpoint target()
    {
        QFETCH(Scheme, scheme);
        return listeners.value(scheme);
    }

    static void floodWith(const QByteArray &packet)
    {
        withstand([&] {
            Peer peer(target());
            peer.hello();
            peer.sendBytes(packet.repeated(20'000));
            QCOMPARE(peer.await<Goodbye>().reason, CloseReason::TooFast);
        });
    }

    /// Others, each in a seat of its own and within its rates, send `reader` a quarter of a megabyte apiece.
    static void fillBacklog(SessionId reader, RoomId where, int count)
    {
        const QByteArray burst = bytesOf(Send{reader, 0, {QByteArray(16'000, 'x')}}).repeated(16);
        std::list<Peer> senders;
        while (std::ssize(senders) < count) {
            Peer &sender = senders.emplace_back(listeners.value(Scheme::Tcp));
            sender.sendBytes(bytesOf(Hello{}) + bytesOf(JoinRoom{where}) + burst + bytesOf(Ping{}));
            sender.await<Pong>();
        }
        for (Peer &sender : senders) {
            sender.send(Goodbye{});
            sender.await<Goodbye>();
        }
    }

    static inline std::optional<ServerProcess> server;
    static inline std::optional<HealthyRoom> room;
    static inline QMap<Scheme, Endpoint> listeners;

private slots:
    void init()
    {
        QStringList options{"--quiet", "--max-total-backlog", "32MiB"}; // The default is above the cap.
        for (const Scheme scheme : availableSchemes())
            options << "--listen" << Endpoint{.port = 0, .scheme = scheme}.url();
        if (Certificates::areAvailable()) {
            const Certificates::Pair &pair = Certificates::shared().server();
            options << "--tls-cert" << pair.certificateFile << "--tls-key" << pair.keyFile;
        }
        server.emplace(options, capResources);
        QVERIFY2(server->port() != 0, qPrintable(server->log()));
        for (const Scheme scheme : availableSchemes())
            listeners[scheme] =
                *Endpoint::parse(scheme == Scheme::Tcp ? server->url() : server->nextUrl("listening"));
        room.emplace(server->port());
    }

    void cleanup()
    {
        room.reset();
        server.reset();
    }

    void aByteASecond()
    {
        if (!listeners.contains(Scheme::Ws))
            QSKIP("Needs WebSocket");
        withstand([] {
            Peer peer(listeners[Scheme::Ws].port);
            disconnect(&peer.socket, &QTcpSocket::readyRead, nullptr, nullptr);
            QTimer drip;
            drip.callOnTimeout([&] { peer.sendBytes("G"); });
            drip.start(900ms);
            QVERIFY(waitUntil([&] { return peer.isClosed(); }));
            QVERIFY(peer.socket.readAll().endsWith("The handshake took more than 5s\n"));
        });
    }

    void moreConnectionsThanDescriptors()
    {
        withstand([] {
            std::list<Peer> crowd;
            for (int count = 0; count < 700; ++count)
                crowd.emplace_back(server->port()).send(Hello{});
            QCOMPARE(crowd.back().await<Goodbye>().reason, CloseReason::ServerFull);
        });
    }

    void aThousandAbandonedHandshakes()
    {
        if (!listeners.contains(Scheme::Tls) || platform::raiseDescriptorLimit() < 1100)
            QSKIP("Needs TLS and 1,100 descriptors");
        withstand([] {
            std::list<Peer> crowd;
            for (int count = 0; count < 1000; ++count)
                crowd.emplace_back(listeners[Scheme::Tls].port).sendBytes(count % 2 ? "\x16\x03\x01" : "");
            Peer(listeners[Scheme::Tls]).await<Welcome>();
            QCOMPARE(crowd.front().await<Goodbye>().text, "Too many handshakes are under way");
        });
    }

    void tinyPackets_data()
    {
        eachTransport();
    }
    void tinyPackets()
    {
        floodWith(bytesOf(LeaveRoom{}));
    }

    void watchRequests_data()
    {
        eachTransport();
    }
    void watchRequests()
    {
        floodWith(bytesOf(Watch{WatchFlag::Roster | WatchFlag::Rooms}) + bytesOf(Watch{}));
    }

    void webSocketPings()
    {
        if (!listeners.contains(Scheme::Ws))
            QSKIP("Needs WebSocket");
        withstand([] {
            Peer peer(listeners[Scheme::Ws]);
            peer.socket.write(webSocketFrame(Opcode::Ping, {}).repeated(100'000));
            QVERIFY(waitUntil([&] { return peer.isClosed(); }));
            QCOMPARE(peer.webSocket.reason, "Too many frames");
        });
    }

    void guessedTokens_data()
    {
        eachTransport();
    }
    void guessedTokens()
    {
        withstand([] {
            for (char guess = 0; guess < 20; ++guess) {
                Peer peer(target());
                peer.send(Hello{.token = QByteArray(24, guess)});
                QCOMPARE(peer.await<Goodbye>().reason, CloseReason::ResumeRefused);
            }
        });
    }

    // Each resume asks for the same four megabytes again.
    void resumesOfALargeBacklog()
    {
        withstand([] {
            Peer owner(server->port());
            const HelloAck session = owner.hello();
            owner.send(CreateRoom{MaxSeats});
            const RoomId where = owner.await<RoomCreated>().room;
            owner.stopReading();
            fillBacklog(session.sessionId, where, 16);
            std::list<Peer> links;
            for (int count = 0; count < 200; ++count) {
                Peer &again = links.emplace_back(server->port());
                again.socket.setReadBufferSize(1024);
                again.send(Hello{.token = session.token});
                while (!again.inbox.has<HelloAck>() && !again.inbox.has<Goodbye>()
                       && again.socket.waitForReadyRead()) {
                }
                if (const auto goodbye = again.inbox.take<Goodbye>()) {
                    QCOMPARE(goodbye->reason, CloseReason::TooFast);
                    QVERIFY(goodbye->resumable);
                    return;
                }
            }
            QFAIL("200 resumes were all served");
        });
    }

    void aPeerThatNeverReads_data()
    {
        eachTransport();
    }
    void aPeerThatNeverReads()
    {
        withstand([] {
            Peer host(server->port());
            host.hello();
            host.send(CreateRoom{MaxSeats});
            const RoomId where = host.await<RoomCreated>().room;
            Peer deaf(target());
            const SessionId id = deaf.hello().sessionId;
            deaf.send(JoinRoom{where});
            deaf.await<RoomJoined>();
            deaf.stopReading();
            fillBacklog(id, where, 34);
            MemberLeft left;
            while (left.member != id && !QTest::currentTestFailed())
                left = host.await<MemberLeft>();
            QCOMPARE(left.reason, CloseReason::SlowReader);
        });
    }

    void guessedCodes_data()
    {
        eachTransport();
    }
    void guessedCodes()
    {
        withstand([] {
            Peer peer(target());
            peer.sendBytes(bytesOf(Hello{}) + bytesOf(JoinRoom{{}, "222222"}).repeated(1000)
                           + bytesOf(Goodbye{}));
            peer.await<Goodbye>();
            const QList<Error> errors = peer.inbox.takeAll<Error>();
            QVERIFY(std::ranges::count(errors, ErrorCode::TooManyTries, &Error::code) >= 970);
        });
    }
};

MUSTER_SUITE(BadInputTest, QCoreApplication)
#include "BadInputTest.moc"
