#include "CuttableProxy.h"
#include "Heard.h"
#include "Narrator.h"
#include "Suite.h"
#include "TestServer.h"

#include <QAbstractItemModelTester>
#include <QPointer>
#include <QSignalSpy>

using namespace muster;
using namespace muster::test;
using namespace Qt::StringLiterals;
using State = Client::State;

namespace {

/// A connecting client with its models under test, and all that it has heard.
struct Player : Client {
    Player(const QString &url, const QString &name)
    {
        for (ListModel *model : std::initializer_list<ListModel *>{roster(), rooms(), members()})
            new QAbstractItemModelTester(model, model);
        connect(this, &Client::messageReceived,
                [this](quint64, const QByteArray &payload) { messages << payload; });
        setName(name);
        connectToServer(url);
    }

    Narrator narrator{*this};
    Heard<QString> story{narrator, &Narrator::told};
    Heard<RequestError> errors{*this, &Client::requestFailed};
    Heard<Disconnection> ends{*this, &Client::sessionEnded};
    QByteArrayList messages;
};

/// Seats both in one room, `host` first.
bool meet(Player &host, Player &guest, int seats = 2)
{
    host.quickMatch(seats);
    if (!QTest::qWaitFor([&] { return host.inRoom(); }))
        return false;
    guest.quickMatch(seats);
    return QTest::qWaitFor([&] { return guest.inRoom() && host.members()->count() == 2; });
}

} // namespace

/// The SDK against a real server, over loopback.
class ClientTest : public QObject
{
    Q_OBJECT

private slots:
    void theRosterFollowsArrivalsAndExits()
    {
        TestServer server;
        Player ada(u"  %1 "_s.arg(server.port()), u"Ada"_s);
        QTRY_COMPARE(ada.roster()->count(), 1);
        QTRY_VERIFY(ada.roundTripMs() >= 0);
        auto bob = std::make_unique<Player>(server.url(), u"<b>%2</b> 밥"_s);
        QTRY_COMPARE(ada.roster()->at(1).name, bob->name());
        QTRY_COMPARE(bob->sessionId(), ada.roster()->at(1).id);
        bob.reset();
        QTRY_COMPARE(ada.roster()->count(), 1);
        QCOMPARE(ada.story.last(), u"<b>%2</b> 밥 (#2) left; 1 online"_s);
    }

    void namesWhyItCannotConnect()
    {
        const quint16 port = TestServer().port();
        Player ada(u"127.0.0.1:%1"_s.arg(port), u"Ada"_s);
        QTRY_COMPARE(ada.story.value(0), u"Nothing is listening at 127.0.0.1:%1; trying again"_s.arg(port));
        QVERIFY(!ada.connectToServer(u"127.0.0.1:99999"_s));
        QVERIFY(ada.story.last().contains(u"port"));
        ada.setName(u"two\nlines"_s);
        QVERIFY(!ada.connectToServer(ada.address()));

        ada.setName(u"Ada"_s);
        const TestServer server({.listen = {{.port = port}}});
        QTRY_COMPARE_WITH_TIMEOUT(ada.state(), State::Connected, 10'000);
    }

    void playsAMatchInAPrivateRoom()
    {
        TestServer server;
        Player ada(server.url(), u"Ada"_s);
        Player bob(server.url(), u"Bob"_s);
        ada.createRoomFrom({{"seats", 3}, {"password", "pw"}, {"isPrivate", true}});
        ada.setRoomProperty(u"map"_s, "moon");
        ada.setMemberProperty(u"hat"_s, "red");
        QTRY_COMPARE(ada.room().revision, 2U);

        const quint64 guess = bob.joinRoomByCode(ada.room().code, u"wrong"_s);
        bob.joinRoomByCode(ada.room().code.toLower(), u"pw"_s);
        const quint64 stale = bob.setReady(true, 1);
        bob.setReady(true, 2);
        QTRY_VERIFY(bob.self().ready);
        QCOMPARE(bob.errors.size(), 2);
        QCOMPARE(std::pair(bob.errors[0].id, bob.errors[0].code), std::pair(guess, ErrorCode::WrongPassword));
        QCOMPARE(std::pair(bob.errors[1].id, bob.errors[1].code), std::pair(stale, ErrorCode::Stale));
        QCOMPARE(bob.properties()[u"map"_s], "moon"_ba);
        QTRY_COMPARE(bob.properties(ada.sessionId())[u"hat"_s], "red"_ba);

        const Heard<QList<quint64>> starts(bob, &Client::matchStarted);
        ada.startMatch();
        ada.sendToMember(bob.sessionId(), "e4", 3);
        QTRY_COMPARE(bob.story.last(), u"Message from Ada (#%1) on channel 3: \"e4\""_s.arg(ada.sessionId()));
        QCOMPARE(starts.value(0), QList({ada.sessionId(), bob.sessionId()}));
        QTRY_COMPARE(ada.room(), bob.room());

        const Heard<CloseReason> exits(bob, &Client::roomLeft);
        ada.endMatch();
        ada.kick(bob.sessionId());
        QTRY_COMPARE(exits.value(0), CloseReason::Kicked);
        QVERIFY(bob.story.contains(u"Match 1 ended"_s));
        QVERIFY(ada.errors.isEmpty());
    }

    void losesNothingAcrossCutLinks()
    {
        TestServer server;
        CuttableProxy proxy(server.port());
        Player ada(proxy.url(), u"Ada"_s);
        Player bob(proxy.url(), u"Bob"_s);
        QVERIFY(meet(ada, bob));
        const QSignalSpy resumes(&ada, &Client::resumed);
        QByteArrayList sent;
        for (int round = 1; round <= 5; ++round) {
            const qsizetype before = sent.size();
            for (int i = 0; i < 100; ++i) {
                sent.append(QByteArray::number(sent.size()));
                ada.send(sent.last());
                bob.send(sent.last());
                if (i == 30)
                    QTRY_VERIFY(bob.messages.size() > before);
                if (i == 60)
                    proxy.cut();
            }
            QTRY_COMPARE(resumes.size(), round);
        }
        QTRY_COMPARE(ada.messages, sent);
        QTRY_COMPARE(bob.messages, sent);
        QVERIFY(ada.ends.isEmpty() && bob.ends.isEmpty());
    }

    void aDialogInABusyRoomOutlastsACutLink()
    {
        // The room says more than the server would hold for a client that did not acknowledge.
        constexpr qsizetype Backlog = 128 << 10;
        constexpr qsizetype MessageSize = 4096;
        constexpr int Rounds = 12;
        constexpr int PerRound = 8; // Enough for an Ack without delay.
        static_assert(MessageSize * PerRound * Rounds > 2 * Backlog);
        TestServer server({.limits = {.maxBacklog = Backlog, .maxBandwidth = 0}});
        CuttableProxy proxy(server.port());
        Player ada(proxy.url(), u"Ada"_s);
        Player bob(server.url(), u"Bob"_s);
        QVERIFY(meet(ada, bob));
        const QSignalSpy resumes(&ada, &Client::resumed);

        QByteArrayList sent;
        const auto dialog = [&] {
            for (int round = 1; round <= Rounds; ++round) {
                for (int i = 0; i < PerRound; ++i) {
                    sent.append(QByteArray::number(sent.size()).leftJustified(MessageSize));
                    bob.send(sent.last());
                }
                if (round == Rounds / 2)
                    proxy.cut();
                ada.send("still here");
                QTRY_COMPARE(bob.messages.size(), round);
            }
            bob.leaveRoom();
            QTRY_VERIFY(!bob.inRoom());
            QVERIFY(ada.messages.isEmpty() && resumes.isEmpty());
        };
        bool closed = false;
        connect(&ada, &Client::chatReceived, this, [&] {
            dialog();
            closed = true;
        });
        connect(&ada, &Client::messageReceived, this,
                [&](quint64 from) { QCOMPARE(ada.members()->find(from).name, u"Bob"_s); });
        bob.say(u"A draw?"_s);
        QVERIFY(QTest::qWaitFor([&] { return closed; }, 60'000));
        QTRY_COMPARE(ada.members()->count(), 1);
        QCOMPARE(ada.messages, sent);
        QCOMPARE(resumes.size(), 1);
        QVERIFY(ada.ends.isEmpty());
    }

    void aRefusalComesBeforeAllConfirmed()
    {
        TestServer server;
        Player ada(server.url(), u"Ada"_s);
        QTRY_COMPARE(ada.state(), State::Connected);
        QList<qsizetype> refusalsHeard;
        connect(&ada, &Client::allConfirmed, this, [&] { refusalsHeard << ada.errors.size(); });
        for (int i = 0; i < 256; ++i) // The last makes an Ack due in the turn that refuses it.
            ada.leaveRoom();
        QTRY_COMPARE(refusalsHeard, QList<qsizetype>{256});
    }

    void comesBackFromALinkThatStopsWithoutClosing()
    {
        TestServer server({.limits = {.idleTimeout = 1s}});
        CuttableProxy proxy(server.port());
        Player ada(proxy.url(), u"Ada"_s);
        Player bob(server.url(), u"Bob"_s);
        QVERIFY(meet(ada, bob));
        const Heard<Disconnection> losses(ada, &Client::linkLost);
        proxy.stall();
        ada.send("up");
        bob.send("down");
        QTRY_COMPARE(ada.messages, QByteArrayList{"down"});
        QTRY_COMPARE(bob.messages, QByteArrayList{"up"});
        QCOMPARE(losses.value(0).reason, CloseReason::IdleTimeout);
    }

    void reportsARefusedResume()
    {
        TestServer server({.limits = {.resumeWindow = 100ms}});
        CuttableProxy proxy(server.port());
        Player ada(proxy.url(), u"Ada"_s);
        Player bob(server.url(), u"Bob"_s);
        QVERIFY(meet(ada, bob));
        const quint64 first = ada.sessionId();
        proxy.setRefusing(true);
        ada.dropLink();
        ada.send("never");
        QTRY_COMPARE(bob.members()->count(), 1);
        proxy.setRefusing(false);
        QTRY_COMPARE(ada.ends.value(0).reason, CloseReason::ResumeRefused);
        QVERIFY(ada.ends[0].unconfirmed >= 1 && !ada.inRoom());
        QTRY_COMPARE(ada.state(), State::Connected);
        QVERIFY(ada.sessionId() != first && bob.messages.isEmpty());
    }

    void pacesItselfToTheServersRates()
    {
        TestServer server({.limits = {.maxBandwidth = 64 << 10}});
        Player ada(server.url(), u"Ada"_s);
        Player bob(server.url(), u"Bob"_s);
        QVERIFY(meet(ada, bob));
        for (int i = 0; i < 160; ++i)
            QVERIFY(ada.send(QByteArray(1024, 'x')) > 0);
        QTRY_COMPARE_WITH_TIMEOUT(bob.messages.size(), 160, 15'000);
        QVERIFY(ada.ends.isEmpty());
    }

    void sendsItsLastWordsWhenDeletedFromAHandler()
    {
        TestServer server;
        Player ada(server.url(), u"Ada"_s);
        const QPointer bob = new Player(server.url(), u"Bob"_s);
        QVERIFY(meet(ada, *bob));
        connect(bob, &Client::messageReceived, this, [&] {
            bob->send("bye");
            bob->deleteLater();
        });
        ada.send("go");
        QTRY_COMPARE(ada.members()->count(), 1);
        QCOMPARE(ada.messages, QByteArrayList{"bye"});
        QVERIFY(bob.isNull());
    }

    void aSpectatorWhoseRoomEndsIsNotSaidToHaveLeft()
    {
        TestServer server;
        Player ada(server.url(), u"Ada"_s);
        Player bob(server.url(), u"Bob"_s);
        ada.createRoom();
        QTRY_VERIFY(ada.inRoom());
        bob.joinRoom(ada.room().id, {}, true);
        QTRY_VERIFY(bob.inRoom());
        ada.leaveRoom();
        QTRY_VERIFY(bob.story.contains(u"You are no longer in the room"_s));
    }

    void freesItsSeatWhenDestroyedWhileAway()
    {
        TestServer server;
        Player ada(server.url(), u"Ada"_s);
        auto bob = std::make_unique<Player>(server.url(), u"Bob"_s);
        QVERIFY(meet(ada, *bob));
        bob->dropLink(20'000);
        QTRY_VERIFY(ada.members()->at(1).away);
        bob.reset();
        QTRY_COMPARE(ada.members()->count(), 1);
    }
};

MUSTER_SUITE(ClientTest, QCoreApplication)
#include "ClientTest.moc"
