#include "Suite.h"
#include "VirtualServer.h"

using namespace muster;
using namespace muster::test;
using namespace muster::wire;

/// What one client or one room can cost the others, and what the server's own delays may not cost them.
class FairnessTest : public QObject
{
    Q_OBJECT

    static QByteArray toggles(int pairs)
    {
        return (bytesOf(Ready{true}) + bytesOf(Ready{false})).repeated(pairs);
    }
    static QByteArray longChat(int lines) { return bytesOf(Say{std::string(1000, 'x')}).repeated(lines); }

    static QList<VirtualPeer *> fillRoom(VirtualServer &server, int players)
    {
        QList<VirtualPeer *> members{&std::get<0>(server.room<1>({MaxSeats}))};
        while (members.size() < players)
            members.emplaceBack(&server.hello())->send(JoinRoom{server.lastRoom});
        server.wait(1s);
        return members;
    }

    static VirtualPeer &spectator(VirtualServer &server, const std::string &name = {})
    {
        VirtualPeer &peer = server.hello({.name = name});
        peer.write(bytesOf(JoinRoom{.room = server.lastRoom, .spectate = true}));
        return peer;
    }

    static qint64 sentInOneTurn(VirtualServer &server, const std::function<void()> &input)
    {
        const qint64 before = server.parts().state.totals.packetsOut;
        input();
        server.core.endTurn(server.now);
        return server.parts().state.totals.packetsOut - before;
    }

private slots:
    void aTurnDoesLittleForOneRoomAndTheRestFollowsInOrder()
    {
        VirtualServer server;
        const QList<VirtualPeer *> players = fillRoom(server, 16);
        auto [a, b] = server.room<2>();
        const qint64 sent = sentInOneTurn(server, [&, &a = a] {
            for (VirtualPeer *player : players) {
                QByteArray sends;
                for (quint16 channel = 0; channel < 500; ++channel)
                    sends += bytesOf(Send{.channel = channel});
                player->write(sends);
            }
            a.write(bytesOf(Send{}));
        });
        QVERIFY(sent < 16 * 15 * 500 / 5);
        QVERIFY(b.inbox.has<Message>());

        server.serveAllWaiting();
        std::map<SessionId, quint16> next;
        for (const Message &message : players.last()->inbox.takeAll<Message>())
            QCOMPARE(message.channel, next[message.from]++);
        QCOMPARE(next.size(), 15U);
        QVERIFY(std::ranges::all_of(next, [](const auto &each) { return each.second == 500; }));
    }

    void aQuietMemberOfABusyRoomWaitsOneRound()
    {
        VirtualServer server;
        const QList<VirtualPeer *> players = fillRoom(server, 8);
        for (VirtualPeer *player : players.sliced(1))
            player->write(toggles(1000));
        players.first()->write(bytesOf(Say{"hello"}));
        server.wait(2ms);
        QVERIFY(players.last()->inbox.has<Said>());
        QVERIFY(players.last()->connection->inbound.isWaiting());
    }

    void enteringCountsAgainstTheRoomAndBuildsNothingForAPlainSession()
    {
        VirtualServer server;
        for (VirtualPeer *player : fillRoom(server, 8)) {
            for (char16_t key = 0; key < 380; ++key)
                player->write(bytesOf(SetProperty{player->id, QString(QChar(key)).toStdString(), "x"}));
            server.serveAllWaiting();
        }
        server.wait(1s);
        const QByteArray join = bytesOf(JoinRoom{.room = server.lastRoom, .spectate = true});

        VirtualPeer &plain = server.plain();
        plain.write((join + bytesOf(LeaveRoom{})).repeated(20));
        server.core.endTurn(server.now);
        QCOMPARE(plain.inbox.takeAll<RoomLeft>().size(), 20);

        server.wait(1s);
        const std::array guests{&server.hello(), &server.hello(), &server.hello()};
        for (VirtualPeer *guest : guests)
            guest->write(join);
        server.core.endTurn(server.now);
        const auto isIn = [](VirtualPeer *guest) { return guest->inbox.has<RoomJoined>(); };
        QCOMPARE(std::ranges::count_if(guests, isIn), 1);
        server.serveAllWaiting();
        QVERIFY(std::ranges::all_of(guests, isIn));
    }

    void aTurnDoesLittleForClientsInNoRoom()
    {
        VirtualServer server;
        QList<VirtualPeer *> peers;
        while (peers.size() < 32)
            peers.append(&server.plain());
        const qint64 sent = sentInOneTurn(server, [&] {
            for (VirtualPeer *peer : peers)
                peer->write(bytesOf(Ping{}).repeated(4800));
        });
        QVERIFY(sent < 32 * 4800 / 8);
    }

    void waitingIsNotSilenceAndMakesNoOneTooFast()
    {
        VirtualServer server({.idleTimeout = 1s});
        auto [host] = server.room<1>();
        host.cut();
        VirtualPeer &talker = spectator(server);
        talker.write(longChat(250));
        // All that it may send in 3 s. Its link is then not read, so what follows piles up elsewhere.
        for (int second = 0; second < 3; ++second) {
            server.wait(1s);
            talker.write(longChat(120));
        }
        QVERIFY(!talker.isRead);
        server.serveAllWaiting();
        QVERIFY(talker.isRead);
        QVERIFY(talker.inbox.has<Ping>());
        QCOMPARE(talker.inbox.takeAll<Said>().size(), 610);
        talker.sendBytes(bytesOf(Ping{}).repeated(8000));
        QVERIFY(!talker.finished);
    }

    void anAckDoesNotWaitBehindRequests()
    {
        VirtualServer server;
        server.room<1>();
        VirtualPeer &talker = spectator(server);
        talker.write(longChat(250));
        server.wait(1s);
        talker.write(longChat(100));
        server.wait(0s);
        talker.write(bytesOf(Ack{talker.inbox.counted()}));
        QVERIFY(talker.connection->inbound.isWaiting());
        QCOMPARE(talker.connection->session()->sent.unacknowledgedBytes(), 0);
    }

    void whatWaitsComesBeforeTheEndOfItsLink()
    {
        VirtualServer server;
        auto [a, b] = server.room<2>();
        a.write(bytesOf(Send{}).repeated(4000) + bytesOf(Goodbye{}));
        QVERIFY(a.connection->inbound.isWaiting());
        a.cut();
        server.serveAllWaiting();
        QCOMPARE(b.inbox.takeAll<Message>().size(), 4000);
        QCOMPARE(b.take<MemberLeft>().reason, CloseReason::Leaving);
    }

    void newSessionsBringNoNewAllowance_data()
    {
        QTest::addColumn<bool>("spectate");
        QTest::newRow("spectators") << true;
        QTest::newRow("one seat") << false;
    }
    void newSessionsBringNoNewAllowance()
    {
        QFETCH(bool, spectate);
        VirtualServer server({.resumeWindow = 45s});
        auto [away] = server.room<1>({2});
        away.cut();
        const Instant end = server.now + 44s;
        while (server.now < end - 16s * spectate - 2s) {
            VirtualPeer &peer = server.hello();
            peer.sendBytes(bytesOf(JoinRoom{.room = server.lastRoom, .spectate = spectate}) + longChat(250)
                           + bytesOf(Goodbye{}));
            peer.inbox.clear();
            server.wait(1ms);
        }
        QVERIFY(server.resume(away).inbox.has<HelloAck>());
    }

    void comingAndGoingCountsAgainstTheSeat()
    {
        VirtualServer server({.maxRate = 0, .maxBandwidth = 8000});
        auto [host] = server.room<1>();
        VirtualPeer *peer = &spectator(server, std::string(64, 'n'));
        server.wait(0s);
        const Bytes token = peer->token;
        const quint64 received = peer->inbox.counted();
        for (int round = 0; round < 300; ++round) {
            peer->cut();
            peer = &server.plain();
            peer->write(bytesOf(Hello{.token = token, .received = received}));
        }
        server.serveAllWaiting();
        const QList<MemberChanged> news = host.inbox.takeAll<MemberChanged>();
        QVERIFY(news.size() * encodedSize(news.last()) < 2 * 8000 + 500);
        QCOMPARE(news.last().flags, MemberFlags());
    }

    void anAckForUnwrittenPacketsIsMalformed()
    {
        VirtualServer server;
        auto [a] = server.room<1>();
        const quint64 count = a.inbox.counted();
        a.setWindow(0);
        a.send(Send{a.id}, Ping{});
        a.send(Ack{count + 1});
        QCOMPARE(server.events.last().reason, CloseReason::Malformed);
    }

    void anAckForAPartlyWrittenPacketLeavesItsEndInTheBacklog()
    {
        VirtualServer server;
        auto [a] = server.room<1>();
        const quint64 count = a.inbox.counted();
        a.setWindow(14);
        a.send(Send{a.id, 0, {QByteArray(1000, 'x')}});
        a.send(Ack{count + 1});
        QCOMPARE(server.parts().delivery.totalBacklog(), 1000);
    }

    void aStreamCutAtAnyByteKeepsItsOrder()
    {
        for (qsizetype window = 1; window < 40; ++window) {
            VirtualServer server;
            auto [a] = server.room<1>();
            a.setWindow(0);
            a.send(Send{a.id}, Ping{}, Ping{}, Send{a.id}, Send{a.id}, Ping{}, Send{a.id}, Goodbye{});
            while (!a.finished)
                a.setWindow(window);
            QCOMPARE(a.inbox.types(),
                     (typesOf<Message, Pong, Pong, Message, Message, Pong, Message, Goodbye>()));
        }
    }

    void listsForALargeAudienceAreWrittenOverSeveralTurns()
    {
        VirtualServer server;
        QList<VirtualPeer *> watchers;
        while (watchers.size() < 600)
            watchers.append(&server.hello({.watch = WatchFlag::Rooms}));
        server.wait(1s);
        server.room<1>();
        for (VirtualPeer *watcher : watchers)
            watcher->inbox.clear();
        const auto isTold = [](VirtualPeer *watcher) { return watcher->inbox.has<RoomsUpdate>(); };
        while (std::ranges::none_of(watchers, isTold))
            server.core.endTurn(server.now = server.core.nextDeadline());
        QCOMPARE(std::ranges::count_if(watchers, isTold), 256);
        server.wait(0s);
        QVERIFY(std::ranges::all_of(watchers, isTold));
    }

    void aServerThatWasPausedReadsBeforeItJudges()
    {
        VirtualServer server({.maxSessions = 3, .idleTimeout = 5s, .resumeWindow = 5s});
        auto [away, talker, silent] = server.room<3>();
        away.cut();
        server.plain();
        VirtualPeer &whilePending = server.plain();

        server.core.endTurn(server.now += 20s);
        server.wait(500ms);
        talker.write(bytesOf(Ping{}).repeated(9000));
        whilePending.send(Hello{.token = talker.token + 'x'});
        QCOMPARE(whilePending.goodbye(), CloseReason::ResumeRefused);
        QCOMPARE(talker.inbox.takeAll<Pong>().size(), 9000);
        QCOMPARE(server.parts().sessions.all().count(away.id), 1U);
        QVERIFY(!silent.finished);

        server.wait(500ms);
        QCOMPARE(silent.goodbye(), CloseReason::IdleTimeout);
        QCOMPARE(server.parts().sessions.all().count(away.id), 0U);
        QVERIFY(!talker.finished);
    }
};

MUSTER_SUITE(FairnessTest, QCoreApplication)
#include "FairnessTest.moc"
