#include "Heard.h"
#include "Script.h"
#include "wire/ListPackets.h"
#include "wire/RoomEvents.h"
#include "wire/RoomRequests.h"

#include <QSignalSpy>
#include <QTest>

using namespace muster;
using namespace muster::test;
using namespace Qt::StringLiterals;
using State = Client::State;
using Cause = RequestError::Cause;

/// The SDK against a scripted server, in virtual time.
class ClientProtocolTest : public QObject
{
    Q_OBJECT

private slots:
    void pingsAndMeasuresTheRoundTrip()
    {
        Script script;
        script.connect();
        script.pass(25ms);
        script.say(wire::Pong{script.inbox().take<wire::Ping>().value().stamp}, wire::Ping{99});
        QCOMPARE(script.client().roundTripMs(), 25.0);
        QCOMPARE(script.inbox().take<wire::Pong>().value().stamp, 99U);
        script.pass(41s);
        QCOMPARE(script.inbox().takeAll<wire::Ping>().size(), 2);
    }

    void reportsASilentLinkAtTheIdleTimeout()
    {
        Script script;
        script.connect();
        script.pass(60s - 1ms);
        QCOMPARE(script.client().state(), State::Connected);
        script.pass(1ms);
        QCOMPARE(script.client().state(), State::Resuming);
        QVERIFY(script.inbox().take<wire::Goodbye>().value().resumable);
    }

    void resumesWithItsTokenAndCountAlone()
    {
        Script script;
        script.client().setTicket(u"pass"_s);
        script.client().connectToServer(u"scripted"_s);
        QCOMPARE(script.inbox().take<wire::Hello>().value().ticket, u"pass"_s);
        script.say(wire::Welcome{}, wire::RoomList{}, Script::grant(), wire::Said{}, wire::Said{});
        script.cut();
        script.client().say(u"waits for HelloAck"_s);

        QVERIFY(script.awaitDial());
        const wire::Hello hello = script.inbox().take<wire::Hello>().value();
        QCOMPARE(hello.token, "token");
        QCOMPARE(hello.received, 2U); // The RoomList came before HelloAck.
        QCOMPARE(script.inbox().counted(), 0U);
    }

    void aResumeReplaysFromTheServersCount()
    {
        Script script;
        script.connect();
        for (const auto &text : {u"one"_s, u"two"_s, u"three"_s})
            script.client().say(text);
        script.pass(0s);
        script.cut();
        QVERIFY(script.awaitDial());
        wire::HelloAck ack = Script::grant();
        ack.received = 2;
        script.say(ack);
        QCOMPARE(script.inbox().take<wire::Say>().value().text, u"three"_s);
        QCOMPARE(script.inbox().counted(), 1U);
    }

    void comesBackOnlyWhereItMay_data()
    {
        QTest::addColumn<CloseReason>("reason");
        QTest::addColumn<bool>("returns");
        using R = CloseReason;
        for (const R reason : {R::Kicked, R::Banned, R::Replaced, R::Unauthorized, R::Version})
            QTest::addRow("%d", int(reason)) << reason << false;
        for (const R reason : {R::Shutdown, R::SlowReader, R::ResumeRefused, R{999}})
            QTest::addRow("%d", int(reason)) << reason << true;
    }

    void comesBackOnlyWhereItMay()
    {
        QFETCH(CloseReason, reason);
        QFETCH(bool, returns);
        Script script;
        const Heard<Disconnection> ends(script.client(), &Client::sessionEnded);
        script.connect();
        script.client().say(u"unconfirmed"_s);
        script.say(wire::Goodbye{reason, u"because"_s});
        QCOMPARE(ends.size(), 1);
        QCOMPARE(ends[0].reason, reason);
        QCOMPARE(ends[0].unconfirmed, 1);
        QCOMPARE(ends[0].retrying, returns);
        QVERIFY(ends[0].text.contains(u"because"));
        QCOMPARE(script.awaitDial(), returns);
        QVERIFY(script.inbox().take<wire::Hello>().value().token.isEmpty());
    }

    void keepsItsTokenWhenTurnedAwayUnread()
    {
        Script script;
        script.connect();
        script.cut();
        using R = CloseReason;
        for (const R reason : {R::ServerFull, R::Draining, R::IdleTimeout, R::Unauthorized, R::Shutdown}) {
            QVERIFY(script.awaitDial());
            script.say(wire::Goodbye{reason});
        }
        QVERIFY(script.awaitDial());
        QCOMPARE(script.inbox().take<wire::Hello>().value().token, "token");
    }

    void givesUpWhenTheServerMustHave()
    {
        Script script;
        const Heard<Disconnection> ends(script.client(), &Client::sessionEnded);
        script.client().setAutoReconnect(false);
        script.connect();
        script.cut();
        script.pass(90s - 1ms);
        QCOMPARE(script.client().state(), State::Resuming);
        script.pass(1ms);
        QCOMPARE(script.client().state(), State::Offline);
        QCOMPARE(ends.value(0).reason, CloseReason::LinkLost);
    }

    void backsOffWithJitter()
    {
        Script script;
        script.client().connectToServer(u"scripted"_s);
        QList<Duration> waits;
        for (int attempt = 0; attempt < 10; ++attempt) {
            const Instant failedAt = script.now();
            script.cut();
            QVERIFY(script.awaitDial());
            waits.append(script.lines().back().dialledAt - failedAt);
        }
        QVERIFY(waits[0] <= 100ms);
        QVERIFY(waits[8] >= 2500ms && waits[8] <= 5s);
        QVERIFY(waits[8] != waits[9]);
    }

    void holdsBackWhatAStallCouldDeliverAtOnce()
    {
        Script script;
        wire::HelloAck ack = Script::grant();
        ack.maxRate = 10;
        script.connect(ack);
        for (int i = 0; i < 200; ++i)
            script.client().send("x");
        script.pass(30s);
        QCOMPARE(script.inbox().counted(), 90U);
        script.say(wire::Ack{90});
        QCOMPARE(script.inbox().counted(), 90U);
        script.pass(1050ms);
        QCOMPARE(script.inbox().counted(), 99U);
    }

    void namesEachReasonNotToQueue()
    {
        Script script;
        Client &client = script.client();
        const Heard<RequestError> errors(client, &Client::requestFailed);
        QCOMPARE(client.send("x"), 0U);
        wire::HelloAck ack = Script::grant();
        ack.maxBandwidth = 500;
        script.connect(ack);
        client.setOutboxLimit(1000);
        QCOMPARE(client.send(QByteArray(100'000, 'x')), 0U);
        QCOMPARE(client.send(QByteArray(1000, 'x')), 0U);
        QVERIFY(client.send(QByteArray(600, 'x')) > 0);
        QCOMPARE(client.send(QByteArray(600, 'x')), 0U);
        QList<Cause> causes;
        for (const RequestError &error : errors)
            causes.append(error.cause);
        QCOMPARE(causes, QList({Cause::Offline, Cause::TooLarge, Cause::OverBandwidth, Cause::OutboxFull}));

        const QSignalSpy confirmed(&client, &Client::allConfirmed);
        script.pass(0s);
        script.say(wire::Ack{1});
        QCOMPARE(confirmed.size(), 1);
        QVERIFY(client.send(QByteArray(600, 'x')) > 0);
    }

    void tiesErrorsToRequestsMadeBeforeTheSession()
    {
        Script script;
        Client &client = script.client();
        const Heard<RequestError> errors(client, &Client::requestFailed);
        client.connectToServer(u"scripted"_s);
        client.setMemberProperty(u"hat"_s, "red");
        const quint64 tooLarge = client.send(QByteArray(2000, 'x'));
        const quint64 refused = client.leaveRoom();
        script.say(Script::grant());
        QCOMPARE(script.inbox().take<wire::SetProperty>().value().owner, SessionId{7});
        script.say(wire::Error{wire::LeaveRoom::type, ErrorCode::NotInRoom, 2});
        QCOMPARE(errors.size(), 2);
        QCOMPARE(errors[0].id, tooLarge);
        QCOMPARE(errors[1].id, refused);
        QCOMPARE(errors[1].text, u"Could not leave the room: you are not in a room"_s);
    }

    void doesNotPutWordsInTheMouthOfARoomsLogic()
    {
        Script script;
        const Heard<RequestError> errors(script.client(), &Client::requestFailed);
        script.connect();
        script.client().send("early");
        script.client().send("out of turn");
        script.pass(0s);
        script.say(wire::Error{wire::Send::type, ErrorCode::WrongPhase, 1},
                   wire::Error{wire::Send::type, ErrorCode::NotAllowed, 2});
        QCOMPARE(errors.value(0).text, u"Could not send the message: the game refused it (WrongPhase)"_s);
        QVERIFY(errors.value(1).text.endsWith(u"as the game allows"));
    }

    void endsTheSessionOfABrokenServer_data()
    {
        QTest::addColumn<QByteArray>("hex");
        QTest::addColumn<CloseReason>("reason");
        QTest::newRow("size below the header's") << "0003 0012"_ba << CloseReason::BadFrame;
        QTest::newRow("cut Ack") << "0005 0014 00"_ba << CloseReason::Malformed;
        QTest::newRow("cut Said") << "0005 0213 00"_ba << CloseReason::Malformed;
        QTest::newRow("Ack of the unsent") << "000c 0014 0000000000000001"_ba << CloseReason::Malformed;
    }

    void endsTheSessionOfABrokenServer()
    {
        QFETCH(QByteArray, hex);
        QFETCH(CloseReason, reason);
        Script script;
        const Heard<Disconnection> ends(script.client(), &Client::sessionEnded);
        script.connect();
        script.sayBytes(QByteArray::fromHex(hex));
        QCOMPARE(ends.value(0).reason, reason);
        QCOMPARE(script.inbox().take<wire::Goodbye>().value().reason, reason);
    }

    void countsAndSkipsUnknownPackets()
    {
        Script script;
        script.connect();
        script.sayBytes(QByteArray::fromHex("0004 00ee  0005 7777 01"));
        script.pass(1s);
        QCOMPARE(script.inbox().take<wire::Ack>().value().received, 1U);
    }

    void aHandlerMayLeaveInTheMiddleOfARead()
    {
        Script script;
        Client &client = script.client();
        script.connect();
        connect(&client, &Client::chatReceived, this, [&] {
            client.say(u"bye"_s);
            client.disconnectFromServer();
        });
        QStringList order;
        connect(&client, &Client::chatReceived, this, [&](quint64, const QString &text) { order << text; });
        connect(&client, &Client::sessionEnded, this, [&] { order << u"ended"_s; });
        script.inbox().clear();
        script.say(wire::Said{{}, u"first"_s}, wire::Said{{}, u"second"_s});
        QCOMPARE(order, QStringList({u"first"_s, u"ended"_s}));
        QCOMPARE(script.inbox().types(), (typesOf<wire::Say, wire::Goodbye>()));
    }

    void aDialogInAHandlerKeepsTheLinkAlive()
    {
        Script script;
        script.connect();
        QStringList order;
        connect(&script.client(), &Client::chatReceived, this, [&] { order << u"chat"_s; });
        connect(&script.client(), &Client::noticeReceived, this, [&] {
            script.say(wire::Said{});
            script.pass(50s);
            order << u"dialog closed"_s;
        });
        script.say(wire::Notice{});
        QCOMPARE(order, QStringList({u"dialog closed"_s, u"chat"_s}));
        QCOMPARE(script.inbox().takeAll<wire::Ping>().size(), 3);
    }
};

QTEST_GUILESS_MAIN(ClientProtocolTest)
#include "ClientProtocolTest.moc"
