#include "Suite.h"
#include "VirtualServer.h"

using namespace muster;
using namespace muster::test;
using namespace muster::wire;

class SessionTest : public QObject
{
    Q_OBJECT

private slots:
    void idsAreDistinctAndNeverReused()
    {
        VirtualServer server;
        QSet<quint64> ids{0};
        for (int round = 0; round < 100; ++round) {
            VirtualPeer &peer = server.plain();
            ids.insert(quint64(peer.id));
            peer.cut();
        }
        QCOMPARE(ids.size(), 101);
    }

    void everyEndingLeavesNothing_data()
    {
        QTest::addColumn<QByteArray>("bytes");
        QTest::addColumn<CloseReason>("reason");
        QTest::newRow("silence") << QByteArray() << CloseReason::IdleTimeout;
        QTest::newRow("half a packet") << bytesOf(Ping{}).first(7) << CloseReason::IdleTimeout;
        QTest::newRow("bad frame") << QByteArray::fromHex("00030012") << CloseReason::BadFrame;
        QTest::newRow("cut body") << QByteArray::fromHex("0005001200") << CloseReason::Malformed;
        QTest::newRow("goodbye") << bytesOf(Goodbye{CloseReason::Banned}) << CloseReason::Leaving;
        QTest::newRow("old version") << bytesOf(Hello{.version = 1}) << CloseReason::Version;
        QTest::newRow("late Hello") << bytesOf(Ping{}) + bytesOf(Hello{}) << CloseReason::Malformed;
        QTest::newRow("second Hello") << bytesOf(Hello{}).repeated(2) << CloseReason::Malformed;
        QTest::newRow("long name") << bytesOf(Hello{.name = std::string(65, 'x')}) << CloseReason::Malformed;
        QTest::newRow("control in name") << bytesOf(Hello{.name = "a\n"}) << CloseReason::Malformed;
        QTest::newRow("Ack too high") << bytesOf(Hello{}) + bytesOf(Ack{1}) << CloseReason::Malformed;
        QTest::newRow("flood") << bytesOf(Ping{}).repeated(5010) << CloseReason::TooFast;
    }
    void everyEndingLeavesNothing()
    {
        QFETCH(QByteArray, bytes);
        QFETCH(CloseReason, reason);
        VirtualServer server;
        VirtualPeer &peer = server.plain();
        peer.sendBytes(bytes);
        server.wait(17s);
        QCOMPARE(peer.inbox.types().last(), Goodbye::type);
        const auto goodbye = peer.take<Goodbye>();
        QCOMPARE(goodbye.reason, reason);
        QVERIFY(!goodbye.resumable);
        QVERIFY(peer.finished);
        QCOMPARE(server.parts().connections.count(), 0);
        QCOMPARE(server.parts().sessions.all().size(), 0U);
        QCOMPARE(server.events.size(), 2);
        QCOMPARE(server.events.last().reason, reason);
        QCOMPARE(server.core.nextDeadline(), Never);
    }

    void onlyBytesReceivedCountAsLife()
    {
        VirtualServer server;
        VirtualPeer &peer = server.plain();
        server.wait(14s);
        peer.sendBytes(QByteArray(1, 0));
        server.wait(15s - 1ms);
        QVERIFY(!peer.inbox.has<Goodbye>());
        QVERIFY(!peer.inbox.has<Ping>());
        server.wait(1ms);
        QCOMPARE(peer.goodbye(), CloseReason::IdleTimeout);
    }

    void aSilentVersion2SessionIsPingedThenAway()
    {
        VirtualServer server;
        VirtualPeer &peer = server.hello();
        server.wait(5s - 1ms);
        QVERIFY(!peer.inbox.has<Ping>());
        server.wait(4ms);
        peer.send(Pong{peer.take<Ping>().stamp});
        QCOMPARE(peer.connection->heartbeat.roundTrip(), Duration(3ms));
        server.wait(15s);
        QVERIFY(peer.take<Goodbye>().resumable);
        QCOMPARE(server.parts().sessions.awayCount(), 1);
        server.wait(30s);
        QCOMPARE(server.parts().sessions.all().size(), 0U);
    }

    void helloAckStatesTheLimits()
    {
        VirtualServer server(
            {.maxPacket = 2000, .maxRate = 3, .maxBandwidth = 4000, .idleTimeout = 5s, .resumeWindow = 6s});
        VirtualPeer &peer = server.plain();
        peer.send(Hello{.version = 9});
        const auto answer = peer.take<HelloAck>();
        QCOMPARE(bytesOf(answer), bytesOf(HelloAck{2, peer.id, answer.token, 0, 2000, 5000, 6000, 3, 4000}));
    }

    void unknownTypesAreCountedAndSurvived()
    {
        VirtualServer server;
        VirtualPeer &peer = server.hello();
        peer.send(RoomLeft{}, Welcome{}, LeaveRoom{});
        QCOMPARE(bytesOf(peer.take<Error>()), bytesOf(Error{RoomLeft::type, ErrorCode::UnknownType, 1}));
        QCOMPARE(bytesOf(peer.take<Error>()), bytesOf(Error{Welcome::type, ErrorCode::UnknownType, 0}));
        QCOMPARE(bytesOf(peer.take<Error>()), bytesOf(Error{LeaveRoom::type, ErrorCode::NotInRoom, 2}));
        server.wait(1s);
        QCOMPARE(peer.take<Ack>().received, 2U);
    }

    void answersKeepTheirOrderInOneWrite()
    {
        VirtualServer server;
        VirtualPeer &peer = server.hello();
        peer.writes = 0;
        peer.send(LeaveRoom{}, Ping{}, LeaveRoom{}, Ping{}, LeaveRoom{});
        QCOMPARE(peer.inbox.types(), (typesOf<Error, Pong, Error, Pong, Error>()));
        QCOMPARE(peer.writes, 1);
    }

    void advancingAcksAreFreeAndOthersAreNot()
    {
        VirtualServer server({.maxRate = 1});
        VirtualPeer &peer = server.hello();
        for (quint64 count = 1; count <= 9; ++count) {
            peer.send(LeaveRoom{});
            peer.send(Ack{count});
        }
        QVERIFY(!peer.finished);
        peer.send(Ack{9});
        QCOMPARE(peer.goodbye(), CloseReason::TooFast);
    }

    void bandwidthHasABurstOfTwoSeconds()
    {
        VirtualServer server({.maxBandwidth = 1200});
        VirtualPeer &peer = server.plain();
        peer.sendBytes(bytesOf(Ping{}).repeated(200));
        server.wait(1s);
        peer.sendBytes(bytesOf(Ping{}).repeated(100));
        QVERIFY(!peer.finished);
        peer.send(Ping{});
        QCOMPARE(peer.goodbye(), CloseReason::TooFast);
    }

    void aFullServerHoldsAFewPending()
    {
        VirtualServer server({.maxSessions = 1, .maxWaiting = 2});
        server.hello();
        VirtualPeer &talker = server.dial();
        VirtualPeer &silent = server.dial();
        QCOMPARE(server.dial().inbox.types(), typesOf<Goodbye>());
        QCOMPARE(silent.inbox.types(), typesOf<Welcome>());
        talker.send(Hello{});
        QCOMPARE(talker.goodbye(), CloseReason::ServerFull);
        server.wait(1s);
        QCOMPARE(silent.goodbye(), CloseReason::ServerFull);
        QCOMPARE(server.parts().sessions.all().size(), 1U);
    }

    void refusedConnectionsCannotPileUp()
    {
        const Limits limits{.maxSessions = 1, .maxWaiting = 2};
        VirtualServer server(limits);
        for (int round = 0; round < 50; ++round)
            server.dial();
        QCOMPARE(server.parts().connections.count(), limits.maxConnections());
    }

    void addressesAreLimitedByNetwork_data()
    {
        QTest::addColumn<QByteArray>("first");
        QTest::addColumn<QByteArray>("second");
        QTest::addColumn<qint64>("admitted");
        const auto row = [](const QByteArray &first, const QByteArray &second, qint64 admitted) {
            QTest::newRow(first + ' ' + second) << first << second << admitted;
        };
        row("192.0.2.1", "::ffff:192.0.2.1", 1);
        row("192.0.2.1", "192.0.2.2", 2);
        row("2001:db8::1", "2001:db8::2", 1);
        row("2001:db8::1", "2001:db8:0:1::1", 2);
        row("127.0.0.1", "127.0.0.1", 2);
        row("::1", "::1", 2);
    }
    void addressesAreLimitedByNetwork()
    {
        QFETCH(QByteArray, first);
        QFETCH(QByteArray, second);
        VirtualServer server({.maxPerAddress = 1});
        server.dial(first);
        server.dial(second);
        QTEST(server.parts().sessions.connectedCount(), "admitted");
    }

    void aMemberWhoStopsReadingEndsAlone()
    {
        VirtualServer server({.maxBacklog = 65536, .maxBandwidth = 0});
        auto [sender, reader, stalled] = server.room<3>();
        stalled.setWindow(100);
        const QByteArray payload(4000, 'x');
        for (int round = 0; round < 40; ++round) {
            sender.send(Send{.payload = {payload}});
            QCOMPARE(reader.take<Message>().payload.bytes, payload);
            reader.send(Ack{reader.inbox.counted()});
            QVERIFY(server.parts().delivery.totalBacklog() <= 65536 + 1000);
        }
        QCOMPARE(bytesOf(sender.take<MemberLeft>()),
                 bytesOf(MemberLeft{stalled.id, CloseReason::SlowReader}));
        stalled.setWindow(1 << 20);
        QCOMPARE(stalled.goodbye(), CloseReason::SlowReader);
    }

    void unreadAnswersAreBacklogToo()
    {
        VirtualServer server({.maxBacklog = 65536, .maxRate = 0, .maxBandwidth = 0});
        VirtualPeer &peer = server.plain();
        peer.setWindow(0);
        peer.sendBytes(bytesOf(Ping{}).repeated(5461));
        QCOMPARE(server.parts().sessions.connectedCount(), 1);
        peer.send(Ping{});
        QCOMPARE(server.events.last().reason, CloseReason::SlowReader);
    }

    void pastTheTotalTheLargestBacklogEnds()
    {
        VirtualServer server({.maxTotalBacklog = 65536});
        auto [sender, large, small] = server.room<3>();
        const QByteArray payload(10'000, 'x');
        for (const VirtualPeer *to : {&large, &large, &large, &large, &small, &small, &small})
            sender.send(Send{to->id, 0, {payload}});
        QCOMPARE(large.goodbye(), CloseReason::SlowReader);
        QVERIFY(!small.finished);
    }

    void shuttingDownEndsEveryone()
    {
        VirtualServer server;
        auto [present, away] = server.room<2>();
        away.cut();
        server.operate().shutDown();
        server.wait(1s);
        QCOMPARE(present.goodbye(), CloseReason::Shutdown);
        QCOMPARE(server.parts().sessions.all().size() + server.parts().rooms.all().size(), 0U);
        QCOMPARE(server.parts().delivery.totalBacklog(), 0);
    }
};

MUSTER_SUITE(SessionTest, QCoreApplication)
#include "SessionTest.moc"
