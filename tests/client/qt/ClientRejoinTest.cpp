#include "Suite.h"
#include "TestServer.h"

#include <muster/Client.h>

#include <QSignalSpy>

using namespace muster;
using namespace muster::test;

class ClientRejoinTest : public QObject
{
    Q_OBJECT

    struct Player : Client {
        explicit Player(const TestServer &server, const QString &token = {}, const QString &ticket = {})
        {
            setRejoin(true);
            setRejoinToken(token);
            setTicket(ticket);
            connectToServer(server.url());
        }
        QSignalSpy rejoins{this, &Client::rejoined};
        QSignalSpy ends{this, &Client::sessionEnded};
        QSignalSpy left{this, &Client::roomLeft};
        QSignalSpy failures{this, &Client::connectionFailed};
    };

private slots:
    void aClosedGameKeepsItsSeatAndALeftOneDoesNot()
    {
        const TestServer server;
        auto first = std::make_unique<Player>(server);
        first->createRoom({.name = "Den"});
        QTRY_VERIFY(first->inRoom());
        const QString token = first->rejoinToken();
        first.reset();

        Player second(server, token);
        QTRY_COMPARE(second.rejoins.size(), 1);
        QCOMPARE(second.room().name, "Den");
        const QString next = second.rejoinToken();
        QVERIFY(!next.isEmpty() && next != token);
        second.disconnectFromServer();
        QCOMPARE(second.rejoinToken(), "");
    }

    void anUnknownTokenQuietlyGivesANewSession()
    {
        const TestServer server;
        const Player player(server, "not a token");
        QTRY_COMPARE(player.state(), Client::State::Connected);
        QVERIFY(player.rejoins.isEmpty() && player.failures.isEmpty());
    }

    void pastTheWindowItRejoinsAndNamesWhatItDropped()
    {
        ServerSettings settings;
        settings.limits.resumeWindow = 0s;
        settings.seatHold = 1h;
        const TestServer server(settings);
        Player player(server);
        player.createRoom({});
        QTRY_VERIFY(player.inRoom() && player.unconfirmedRequests() == 0);
        player.dropLink(300);
        const QList<quint64> dropped{player.say("one"), player.say("two")};
        QTRY_COMPARE(player.rejoins.size(), 1);
        QCOMPARE(player.rejoins.first().first().value<QList<quint64>>(), dropped);
        QVERIFY(player.inRoom() && player.left.isEmpty() && player.ends.isEmpty());
    }

    void theReplacedDeviceStaysOut_data()
    {
        QTest::addColumn<bool>("isAsleep");
        QTest::newRow("connected") << false;
        QTest::newRow("asleep") << true;
    }

    void theReplacedDeviceStaysOut()
    {
        QFETCH(bool, isAsleep);
        ServerSettings settings;
        settings.checkTicket = [](const std::string &ticket) { return Identity{ticket}; };
        const TestServer server(settings);
        Player phone(server, {}, "ada");
        QTRY_COMPARE(phone.state(), Client::State::Connected);
        const quint64 id = phone.sessionId();
        if (isAsleep)
            phone.dropLink(1000);
        const Player laptop(server, {}, "ada");
        QTRY_COMPARE(phone.ends.size(), 1);
        const auto why = phone.ends.first().first().value<Disconnection>();
        QVERIFY(why.reason == CloseReason::Replaced && !why.retrying && why.text.contains("another device"));
        QTRY_COMPARE(laptop.sessionId(), id);
    }
};

MUSTER_SUITE(ClientRejoinTest, QCoreApplication)
#include "ClientRejoinTest.moc"
