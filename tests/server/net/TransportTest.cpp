#include "Suite.h"
#include "Transports.h"

#include <QTimer>

#include <list>

using namespace muster;
using namespace muster::test;
using namespace muster::wire;

/// The same cases over every transport, on both event loops.
class TransportTest : public QObject
{
    Q_OBJECT

    static constexpr Limits Unpaced{.maxRate = 0, .maxBandwidth = 0};

    static ServerSettings settings(const Limits &limits = {})
    {
        QFETCH_GLOBAL(bool, portable);
        return {.limits = limits, .portable = portable};
    }

    static Scheme scheme()
    {
        QFETCH_GLOBAL(Scheme, scheme);
        return scheme;
    }

    static QByteArray payloadFor(quint16 number) { return QByteArray(16'000, char(number)); }

    static void sendNumbered(Peer &sender, quint16 count)
    {
        for (quint16 number = 0; number < count; ++number)
            sender.send(Send{{}, number, {payloadFor(number)}});
        sender.send(Ping{});
        sender.await<Pong>();
    }

    static void expectNumbered(Peer &reader, quint16 count)
    {
        for (quint16 number = 0; number < count; ++number) {
            const auto message = reader.await<Message>();
            QCOMPARE(message.channel, number);
            QCOMPARE(message.payload.bytes, payloadFor(number));
        }
    }

private slots:
    void initTestCase_data()
    {
        QTest::addColumn<Scheme>("scheme");
        QTest::addColumn<bool>("portable");
        for (const Scheme scheme : availableSchemes())
            QTest::newRow(nameOfScheme(scheme)) << scheme << false;
        QTest::newRow("portable") << availableSchemes().last() << true;
    }

    void init() { QTest::failOnWarning(QRegularExpression(".")); }

    void aPlainSessionIsWelcomedUnasked()
    {
        EveryListener server(settings());
        Peer peer(server.at(scheme()));
        const SessionId id = peer.await<Welcome>().sessionId;
        QCOMPARE(peer.await<RosterSnapshot>().sessions, std::vector{id});
        peer.socket.abort();
        QTRY_COMPARE(server.server().status().connections, 0);
    }

    void packetsMayBeCutAnywhere()
    {
        EveryListener server(settings());
        Peer peer(server.at(scheme()));
        for (const char byte : bytesOf(Ping{1}) + bytesOf(Ping{2}))
            peer.sendBytes(QByteArray(1, byte));
        QCOMPARE(peer.await<Pong>().stamp, 1U);
        QCOMPARE(peer.await<Pong>().stamp, 2U);
    }

    void aRoomMixesEveryTransport()
    {
        EveryListener server(settings());
        Peer host(server.at(scheme()));
        const SessionId hostId = host.hello().sessionId;
        host.send(CreateRoom{8});
        const RoomId room = host.await<RoomCreated>().room;
        std::list<Peer> guests;
        for (const Scheme other : availableSchemes()) {
            Peer &guest = guests.emplace_back(server.at(other));
            const SessionId id = guest.hello().sessionId;
            guest.send(JoinRoom{room});
            guest.send(Send{.to = hostId});
            QCOMPARE(host.await<Message>().from, id);
        }
        sendNumbered(host, 3);
        for (Peer &guest : guests)
            expectNumbered(guest, 3);
    }

    void aSessionResumesOverAnyTransport()
    {
        EveryListener server(settings(Unpaced));
        for (const Scheme other : availableSchemes()) {
            Peer sender(server.port());
            Peer reader(server.at(scheme()));
            const HelloAck session = shareRoom(sender, reader);
            reader.socket.abort();
            sendNumbered(sender, 40);

            Peer back(server.at(other));
            back.send(Hello{.token = session.token, .received = reader.inbox.counted()});
            QCOMPARE(back.await<HelloAck>().sessionId, session.sessionId);
            expectNumbered(back, 40);
        }
    }

    void moreThanEveryBufferHoldsArrivesWhole()
    {
        EveryListener server(settings({.maxBacklog = 64 << 20, .maxRate = 0, .maxBandwidth = 0}));
        Peer sender(server.at(scheme()));
        Peer reader(server.at(scheme()));
        const HelloAck session = shareRoom(sender, reader);
        reader.socket.abort();
        sendNumbered(sender, 500);

        Peer back(server.at(scheme()));
        back.send(Hello{.token = session.token, .received = reader.inbox.counted()});
        expectNumbered(back, 500);
    }

    // A plain session has no replay log, so only what the link refuses to take can give it away.
    void aPeerThatStopsReadingLeavesAsSlowReader()
    {
        EveryListener server(settings({.maxBacklog = 64 << 10, .maxRate = 0, .maxBandwidth = 0}));
        Peer watcher(server.port());
        watcher.hello();
        watcher.send(CreateRoom{});
        Peer stalled(server.at(scheme()));
        stalled.send(JoinRoom{watcher.await<RoomCreated>().room});
        stalled.await<RoomJoined>();
        stalled.stopReading();
        const QByteArray pings = bytesOf(Ping{}).repeated(4000);
        QTimer pinger;
        pinger.callOnTimeout([&] {
            if (!stalled.isClosed() && stalled.socket.bytesToWrite() == 0)
                stalled.sendBytes(pings);
        });
        pinger.start(1ms);
        QCOMPARE(watcher.await<MemberLeft>().reason, CloseReason::SlowReader);
    }

    void theGoodbyeSurvivesUnreadInput()
    {
        EveryListener server(settings());
        Peer peer(server.at(scheme()));
        peer.sendBytes(QByteArray(1 << 20, 0));
        QCOMPARE(peer.await<Goodbye>().reason, CloseReason::BadFrame);
        QVERIFY(waitUntil([&] { return peer.isClosed(); }));
        QTRY_COMPARE(server.server().status().connections, 0);
    }

    void whatIsSentJustBeforeClosingCounts()
    {
        EveryListener server(settings());
        Peer host(server.port());
        Peer guest(server.at(scheme()));
        shareRoom(host, guest);
        guest.sendBytes(bytesOf(Say{"bye"}) + bytesOf(Goodbye{CloseReason::Leaving}));
        guest.socket.disconnectFromHost();
        QCOMPARE(host.await<Said>().text, "bye");
        QCOMPARE(host.await<MemberLeft>().reason, CloseReason::Leaving);
    }

    void stoppingSaysGoodbyeAndStartingKeepsThePort()
    {
        EveryListener server(settings());
        Peer before(server.at(scheme()));
        before.await<Welcome>();
        server.admin().execute(admin::Stop{});
        QCOMPARE(before.await<Goodbye>().reason, CloseReason::Shutdown);
        QCOMPARE(server.server().status().listeners, {});
        QVERIFY(server.server().start());
        Peer(server.at(scheme())).await<Welcome>();
    }
};

MUSTER_SUITE(TransportTest, QCoreApplication)
#include "TransportTest.moc"
