#include "Peer.h"
#include "Suite.h"
#include "TestServer.h"
#include "wire/RoomEvents.h"
#include "wire/RoomRequests.h"

using namespace muster;
using namespace muster::test;
using namespace muster::wire;

/// The same cases over each kind of link.
class SocketTest : public QObject
{
    Q_OBJECT

    static ServerSettings settings(const Limits &limits = {})
    {
        QFETCH_GLOBAL(bool, portable);
        return {.limits = limits, .portable = portable};
    }

    static HelloAck share(Peer &host, Peer &guest)
    {
        host.hello();
        host.send(CreateRoom{});
        HelloAck answer = guest.hello();
        guest.send(JoinRoom{host.await<RoomCreated>().room});
        guest.await<RoomJoined>();
        return answer;
    }

private slots:
    void initTestCase_data()
    {
        QTest::addColumn<bool>("portable");
        QTest::newRow("tuned") << false;
        QTest::newRow("portable") << true;
    }

    void theRosterFollowsJoinsAndLeaves()
    {
        TestServer server(settings());
        std::vector<std::unique_ptr<Peer>> peers;
        std::vector<SessionId> ids;
        for (int count = 0; count < 3; ++count) {
            ids.push_back(
                peers.emplace_back(std::make_unique<Peer>(server.port()))->await<Welcome>().sessionId);
            for (const auto &peer : peers)
                QCOMPARE(peer->await<RosterSnapshot>().sessions, ids);
        }
        peers.pop_back();
        for (const auto &peer : peers)
            QCOMPARE(peer->await<RosterSnapshot>().sessions, std::vector({ids[0], ids[1]}));
        peers.clear();
        QTRY_COMPARE(server.status().connections + server.status().sessions, 0);
    }

    void aPartialPacketWaitsInItsOwnReader()
    {
        TestServer server(settings());
        qint64 waiting = 0;
        connect(&server.admin(), &admin::Admin::updated, [&](const admin::Update &update) {
            for (const admin::SessionRow &row : update.sessions.changed)
                waiting = qMax(waiting, row.bytesWaiting);
        });
        Peer slow(server.port());
        Peer quick(server.port());
        slow.sendBytes(bytesOf(Ping{1}).first(3));
        QTRY_COMPARE(waiting, 3);
        quick.send(Ping{2});
        QCOMPARE(quick.await<Pong>().stamp, 2U);
        slow.sendBytes(bytesOf(Ping{1}).sliced(3));
        QCOMPARE(slow.await<Pong>().stamp, 1U);
    }

    void aSenderThatOutrunsItsTurnsIsHeldBackAndLosesNothing()
    {
        TestServer server(settings({.maxBacklog = 64 << 10, .maxRate = 0, .maxBandwidth = 0}));
        Peer peer(server.port());
        peer.sendBytes(bytesOf(Watch{}).repeated(200'000) + bytesOf(Ping{7}));
        QCOMPARE(peer.await<Pong>().stamp, 7U);
    }

    void theGoodbyeSurvivesUnreadInput()
    {
        TestServer server(settings());
        Peer peer(server.port());
        peer.sendBytes(QByteArray(1 << 20, 0));
        QCOMPARE(peer.await<Goodbye>().reason, CloseReason::BadFrame);
        QTRY_VERIFY(peer.isClosed());
        QTRY_COMPARE(server.status().connections + server.status().sessions, 0);
    }

    void aPeerThatNeverClosesIsDropped()
    {
        TestServer server(settings({.idleTimeout = 500ms}));
        Peer peer(server.port());
        peer.stopReading();
        QTRY_COMPARE(server.status().connections, 1);
        QTRY_COMPARE(server.status().connections + server.status().sessions, 0);
    }

    void moreThanTheSystemBuffersArrivesWholeAfterAResume()
    {
        TestServer server(settings({.maxBacklog = 64 << 20, .maxRate = 0, .maxBandwidth = 0}));
        Peer sender(server.port());
        Peer reader(server.port());
        const HelloAck session = share(sender, reader);
        reader.socket.abort();
        const QByteArray payload(16'000, 'x');
        for (quint16 channel = 0; channel < 1000; ++channel)
            sender.send(Send{{}, channel, {payload}});
        sender.send(Ping{});
        sender.await<Pong>();

        Peer back(server.port());
        back.send(Hello{.token = session.token, .received = reader.inbox.counted()});
        for (quint16 channel = 0; channel < 1000; ++channel) {
            const auto message = back.await<Message>();
            QCOMPARE(message.channel, channel);
            QCOMPARE(message.payload.bytes, payload);
        }
    }

    void aPeerThatStopsReadingLeavesAsSlowReader()
    {
        TestServer server(settings({.maxBacklog = 1 << 20, .maxRate = 0, .maxBandwidth = 0}));
        Peer sender(server.port());
        Peer stalled(server.port());
        share(sender, stalled);
        stalled.stopReading();
        const QByteArray payload(16'000, 'x');
        sender.sendBytes(bytesOf(Send{.payload = {payload}}).repeated(100));
        QCOMPARE(sender.await<MemberLeft>().reason, CloseReason::SlowReader);
    }

    void manyConnectingAtOnceAreAllWelcomed()
    {
        TestServer server(settings());
        std::vector<std::unique_ptr<Peer>> peers(200);
        for (auto &peer : peers)
            peer = std::make_unique<Peer>(server.port());
        QTRY_COMPARE(server.status().sessions, 200);
        peers.clear();
        QTRY_COMPARE(server.status().connections + server.status().sessions, 0);
    }

    void stoppingSaysGoodbyeAndStartingKeepsThePort()
    {
        TestServer server(settings());
        Peer before(server.port());
        const SessionId first = before.await<Welcome>().sessionId;
        server.admin().execute(admin::Stop{});
        QCOMPARE(before.await<Goodbye>().reason, CloseReason::Shutdown);
        QTRY_COMPARE(server.status().connections, 0);
        QCOMPARE(server.status().listeners, {});
        server.admin().execute(admin::Start{});
        QTRY_COMPARE(server.status().listeners, QStringList(server.url()));
        QVERIFY(Peer(server.port()).await<Welcome>().sessionId != first);
    }
};

MUSTER_SUITE(SocketTest, QCoreApplication)
#include "SocketTest.moc"
