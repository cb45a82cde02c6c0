#include "RoomCode.h"
#include "Suite.h"
#include "VirtualServer.h"

using namespace muster;
using namespace muster::test;
using namespace muster::wire;

class RoomsTest : public QObject
{
    Q_OBJECT

    static RoomId quickMatch(VirtualPeer &peer, quint16 seats, const std::string &mode)
    {
        peer.send(QuickMatch{seats, mode});
        return peer.take<RoomJoined>().room;
    }

private slots:
    void enteringShowsTheRoomThenAnswers()
    {
        VirtualServer server;
        auto [host] = server.room<1>({3, RoomFlag::LateJoin});
        host.send(SetProperty{{}, "map", "dunes"}, SetProperty{host.id, "skin", "red"}, StartMatch{});
        host.inbox.clear();
        VirtualPeer &guest = server.hello({.name = "Bo"});
        guest.send(JoinRoom{server.lastRoom});
        QCOMPARE(guest.inbox.types(), (typesOf<RoomState, MemberChanged, MemberChanged, PropertyChanged,
                                               PropertyChanged, MatchChanged, RoomJoined>()));
        QCOMPARE(guest.take<RoomState>().revision, 3U);
        QCOMPARE(bytesOf(host.take<MemberChanged>()), bytesOf(MemberChanged{guest.id, 1, {}, "Bo"}));
    }

    void plainSessionsPlayWithVersion1PacketsAlone()
    {
        VirtualServer server;
        VirtualPeer &a = server.plain();
        VirtualPeer &b = server.plain();
        a.send(CreateRoom{}, Ready{});
        b.inbox.clear();
        b.send(JoinRoom{a.take<RoomCreated>().room}, Say{"hi"}, Ready{}, Ready{});
        QCOMPARE(b.inbox.types(), (typesOf<RoomJoined, ReadyCount, MatchStart, Error>()));
        QVERIFY(!b.take<Error>().count);
        QCOMPARE(a.take<MatchStart>().players.items, std::vector({a.id, b.id}));
    }

    void fiftyRaceForThreeSeats()
    {
        VirtualServer server;
        server.room<1>({4});
        QList<ErrorCode> answers;
        for (int racer = 0; racer < 50; ++racer)
            answers.append(server.hello().ask(JoinRoom{server.lastRoom}));
        QCOMPARE(answers.count(NoError), 3);
        QCOMPARE(answers.count(ErrorCode::Full), 47);
    }

    void aNewcomerTakesTheLowestFreeSeat()
    {
        VirtualServer server;
        auto [host, leaver, third] = server.room<3>();
        leaver.send(LeaveRoom{});
        QCOMPARE(leaver.inbox.types(), typesOf<RoomLeft>());
        VirtualPeer &newcomer = server.hello();
        newcomer.send(JoinRoom{server.lastRoom});
        for (VirtualPeer *player : {&host, &third, &newcomer})
            player->send(Ready{});
        QCOMPARE(host.take<MatchStart>().players.items, std::vector({host.id, newcomer.id, third.id}));
    }

    void joinErrorsKeepTheirRank()
    {
        VirtualServer server;
        auto [host, kicked, guest] = server.room<3>({.seats = 3, .password = "p"});
        const RoomId room = server.lastRoom;
        host.send(KickMember{kicked.id});
        QCOMPARE(kicked.inbox.types(), (typesOf<MemberLeft, RoomLeft>()));
        guest.send(Ready{});
        host.send(StartMatch{});
        VirtualPeer &stranger = server.hello();
        QCOMPARE(guest.ask(JoinRoom{RoomId{99}}), ErrorCode::AlreadyInRoom);
        QCOMPARE(kicked.ask(JoinRoom{room}), ErrorCode::NotAllowed);
        QCOMPARE(stranger.ask(JoinRoom{room}), ErrorCode::WrongPassword);
        QCOMPARE(stranger.ask(JoinRoom{room, {}, "p"}), ErrorCode::WrongPhase);
        QCOMPARE(stranger.ask(JoinRoom{room, {}, "p", true}), NoError);
    }

    void aPrivateRoomIsFoundByItsCodeAsTyped()
    {
        VirtualServer server;
        server.room<1>({2, RoomFlag::Private});
        VirtualPeer &guest = server.hello();
        QCOMPARE(guest.ask(JoinRoom{server.lastRoom, server.lastCode}), ErrorCode::NotFound);
        QCOMPARE(guest.ask(JoinRoom{{}, toQString(server.lastCode).toLower().insert(3, " – ").toStdString()}),
                 NoError);
    }

    void aCodeIsReadAsKeyboardsAndChatsWriteIt_data()
    {
        QTest::addColumn<QString>("typed");
        QTest::newRow("full width") << "ｋ７ｍ　２ｑｘ";
        QTest::newRow("Japanese dash") << "Ｋ７Ｍー２ＱＸ";
        QTest::newRow("minus and no-break space") << "K7M\u2212\u00a02QX";
        QTest::newRow("invisible marks") << "\ufeff\u200eK7M\u200b\u00ad2QX\u2060";
        QTest::newRow("markup and quotes") << "**`“K7M2QX”`**.";
        QTest::newRow("keycaps") << "K7\ufe0f\u20e3M2\ufe0f\u20e3QX";
        QTest::newRow("bold letters") << "𝐊𝟕𝐌𝟐𝐐𝐗";
        QTest::newRow("Cyrillic") << "к7м2Qх";
        QTest::newRow("Arabic digits") << "K٧M۲QX";
        QTest::newRow("many spaces") << "K7M2QX" + QString(1000, ' ');
    }
    void aCodeIsReadAsKeyboardsAndChatsWriteIt()
    {
        QFETCH(QString, typed);
        QCOMPARE(normalizedRoomCode(typed.toStdString()), "K7M2QX");
        QVERIFY(normalizedRoomCode(typed.toStdString() + "é") != "K7M2QX");
    }

    void quickMatchPassesOverARoomWhosePlayersAreAway()
    {
        VirtualServer server;
        auto [gone] = server.room<1>({3});
        gone.cut();
        VirtualPeer &first = server.hello();
        first.send(QuickMatch{3});
        QVERIFY(first.take<RoomJoined>().room != server.lastRoom);
        server.resume(gone);
        VirtualPeer &second = server.hello();
        second.send(QuickMatch{3});
        QCOMPARE(second.take<RoomJoined>().room, server.lastRoom);
    }

    void aDrainSeatsPlayersOnlyWhereAMatchRuns()
    {
        VirtualServer server;
        auto [a, b] = server.room<2>();
        server.room<1>({2});
        const RoomId lobby = server.lastRoom;
        auto [playing] = server.room<1>({2, RoomFlag::LateJoin});
        playing.send(StartMatch{});
        VirtualPeer &late = server.hello();
        VirtualPeer &later = server.hello();
        server.operate().drain();

        QCOMPARE(a.ask(Ready{}), NoError);
        QCOMPARE(b.ask(Ready{}), ErrorCode::Unavailable);
        QCOMPARE(b.ask(Ready{false}), NoError);
        QCOMPARE(late.ask(JoinRoom{lobby}), ErrorCode::Unavailable);
        late.send(QuickMatch{2});
        QCOMPARE(late.take<RoomJoined>().room, server.lastRoom);
        QCOMPARE(later.ask(QuickMatch{2}), ErrorCode::Unavailable);
        QCOMPARE(later.ask(JoinRoom{.room = lobby, .spectate = true}), NoError);
    }

    void guessingIsSlowedForEachAddress()
    {
        VirtualServer server;
        server.room<1>({.seats = 4, .password = "p"});
        const JoinRoom right{{}, server.lastCode, "p"};
        VirtualPeer &guesser = server.hello({}, "192.0.2.1");
        for (int round = 0; round < 10; ++round) {
            QCOMPARE(guesser.ask(JoinRoom{{}, "000000"}), ErrorCode::NotFound);
            QCOMPARE(guesser.ask(JoinRoom{server.lastRoom, {}, "q"}), ErrorCode::WrongPassword);
        }
        QCOMPARE(server.hello({}, "192.0.2.1").ask(right), ErrorCode::TooManyTries);
        QCOMPARE(server.hello({}, "192.0.2.2").ask(right), NoError);
        server.wait(1s);
        QCOMPARE(guesser.ask(right), NoError);
    }

    void quickMatchTakesTheOldestRoomThatFits()
    {
        VirtualServer server;
        server.room<1>({2, RoomFlag::Private, {}, "duel"});
        server.room<1>({2, {}, {}, "duel", "p"});
        server.room<1>({3, {}, {}, "duel"});
        auto [host, kicked] = server.room<2>({2, {}, {}, "duel"});
        const RoomId oldest = server.lastRoom;
        const RoomId created = quickMatch(server.hello(), 2, "duel");
        QVERIFY(created > oldest);
        host.send(KickMember{kicked.id});
        QCOMPARE(quickMatch(kicked, 2, "duel"), created);
        QCOMPARE(quickMatch(server.hello(), 2, "duel"), oldest);
    }

    void theHostRoleMovesAndStays()
    {
        VirtualServer server;
        auto [host] = server.room<1>({4});
        server.plain().send(JoinRoom{server.lastRoom});
        VirtualPeer &heir = server.hello();
        heir.send(JoinRoom{server.lastRoom});
        host.cut();
        VirtualPeer &back = server.resume(host);
        QCOMPARE(back.ask(SetProperty{{}, "k", "v"}), ErrorCode::NotAllowed);
        QCOMPARE(heir.ask(SetProperty{{}, "k", "v"}), NoError);
    }

    void whenTheHostVanishesAnotherCanStart()
    {
        VirtualServer server({.resumeWindow = 1s});
        auto [host] = server.room<1>({4});
        host.cut();
        VirtualPeer &guest = server.hello();
        guest.send(JoinRoom{server.lastRoom});
        QCOMPARE(guest.ask(StartMatch{}), ErrorCode::NotReady);
        server.wait(1s);
        QCOMPARE(guest.ask(StartMatch{}), NoError);
    }

    void aRevisionClearsReadyFlags()
    {
        VirtualServer server;
        auto [host, guest] = server.room<2>({4});
        guest.send(Ready{true, 1});
        guest.inbox.clear();
        host.send(SetProperty{{}, "map", "dunes"}, SetProperty{{}, "map", "dunes"});
        QCOMPARE(guest.inbox.types(), (typesOf<PropertyChanged, MemberChanged>()));
        QCOMPARE(guest.ask(Ready{true, 1}), ErrorCode::Stale);
        QCOMPARE(guest.ask(Ready{true, 2}), NoError);
        guest.send(SetProperty{guest.id, "skin", "red"});
        QCOMPARE(host.ask(StartMatch{}), NoError);
    }

    void aRematchNeedsEveryoneReadyAgain()
    {
        VirtualServer server;
        auto [host, guest] = server.room<2>();
        guest.send(Ready{});
        host.send(Ready{});
        const quint64 firstSeed = host.take<MatchChanged>().seed;
        QCOMPARE(guest.ask(EndMatch{}), ErrorCode::NotAllowed);
        QCOMPARE(host.ask(EndMatch{2}), ErrorCode::Stale);
        QCOMPARE(host.ask(EndMatch{1}), NoError);
        QCOMPARE(host.ask(EndMatch{1}), ErrorCode::WrongPhase);
        QCOMPARE(host.ask(StartMatch{}), ErrorCode::NotReady);
        guest.send(Ready{});
        host.inbox.clear();
        host.send(StartMatch{});
        const auto second = host.take<MatchChanged>();
        QCOMPARE(second.match, 2U);
        QVERIFY(second.seed != firstSeed);
    }

    void aMatchEndsWithOnePlayerLeftUnlessLateJoin()
    {
        for (const RoomFlags flags : {RoomFlags(), RoomFlags(RoomFlag::LateJoin)}) {
            VirtualServer server;
            auto [host, guest] = server.room<2>({2, flags});
            guest.send(Ready{});
            host.send(Ready{});
            guest.send(LeaveRoom{});
            QCOMPARE(server.parts().rooms.matches(), flags != RoomFlags() ? 1 : 0);
        }
    }

    void spectatorsWatchTalkAndLeaveWithTheLastPlayer()
    {
        VirtualServer server;
        auto [host] = server.room<1>();
        VirtualPeer &spectator = server.hello();
        spectator.send(JoinRoom{.room = server.lastRoom, .spectate = true});
        QCOMPARE(spectator.take<RoomJoined>().players, 1);
        QCOMPARE(spectator.ask(Send{}), ErrorCode::NotAllowed);
        QCOMPARE(spectator.ask(Ready{}), ErrorCode::NotAllowed);
        QCOMPARE(spectator.ask(SetProperty{spectator.id, "k", "v"}), ErrorCode::NotAllowed);
        for (int count = 1; count <= 64; ++count)
            QCOMPARE(server.hello().ask(JoinRoom{.room = server.lastRoom, .spectate = true}),
                     count < 64 ? NoError : ErrorCode::Full);
        spectator.inbox.clear();
        spectator.send(Say{"hi"});
        host.send(Send{}, LeaveRoom{});
        QCOMPARE(spectator.inbox.types().first(3), (typesOf<Said, Message, MemberLeft>()));
        QCOMPARE(spectator.inbox.takeAll<MemberLeft>().last().member, spectator.id);
        QCOMPARE(spectator.inbox.types().last(), RoomLeft::type);
        QCOMPARE(spectator.ask(Say{"hi"}), ErrorCode::NotInRoom);
        QCOMPARE(server.parts().rooms.all().size(), 0U);
    }

    void valuesPastALimitAreInvalid()
    {
        VirtualServer server;
        VirtualPeer &peer = server.hello();
        const std::string tooLong(65, 'x');
        for (const CreateRoom &setup : {CreateRoom{0}, CreateRoom{65}, CreateRoom{.name = tooLong},
                                        CreateRoom{.mode = "\t"}, CreateRoom{.password = tooLong}})
            QCOMPARE(peer.ask(setup), ErrorCode::Invalid);
        QCOMPARE(peer.ask(CreateRoom{64, RoomFlags{RoomFlag::Playing, RoomFlag::HasPassword}}), NoError);
        QCOMPARE(peer.take<RoomState>().flags, RoomFlags());
        QCOMPARE(peer.ask(Say{std::string(1024, 'x')}), NoError);
        QCOMPARE(peer.ask(Say{std::string(1025, 'x')}), ErrorCode::Invalid);
        QCOMPARE(peer.ask(SetProperty{{}, tooLong, "v"}), ErrorCode::Invalid);
        for (const auto &[owner, budget] : {std::pair(SessionId{}, 8192), std::pair(peer.id, 1024)}) {
            QCOMPARE(peer.ask(SetProperty{owner, "a", QByteArray(budget - 1, 'v')}), NoError);
            QCOMPARE(peer.ask(SetProperty{owner, "b", "v"}), ErrorCode::Invalid);
            QCOMPARE(peer.ask(SetProperty{owner, "a", {}}), NoError);
            QCOMPARE(peer.ask(SetProperty{owner, "b", "v"}), NoError);
        }
    }

    void joiningAndVanishingInOneTurnIsAJoinThenADeparture()
    {
        VirtualServer server({.resumeWindow = 1s});
        auto [host] = server.room<1>({2});
        VirtualPeer &visitor = server.plain();
        const QByteArray bytes = bytesOf(Hello{}) + bytesOf(JoinRoom{server.lastRoom});
        server.core.receive(*visitor.connection, bytes, server.now);
        visitor.cut();
        server.wait(1s);
        host.inbox.takeAll<Ack>();
        QCOMPARE(host.inbox.types(), (typesOf<MemberChanged, MemberChanged, MemberLeft>()));
        QCOMPARE(host.take<MemberLeft>().reason, CloseReason::LinkLost);
    }
};

MUSTER_SUITE(RoomsTest, QCoreApplication)
#include "RoomsTest.moc"
