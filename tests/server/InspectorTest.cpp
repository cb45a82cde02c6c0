#include "Observer.h"
#include "Peer.h"
#include "TestServer.h"
#include "VirtualServer.h"
#include "admin/Dissect.h"

using namespace muster;
using namespace muster::test;
using namespace muster::wire;

namespace {

QStringList linesOf(const QByteArray &packet)
{
    const admin::TraceEntry entry = admin::dissect(packet);
    QStringList lines{entry.summary};
    for (const admin::TraceField &field : entry.parts)
        lines.append(field.name + '|' + field.value + '|' + field.hex);
    return lines;
}

} // namespace

class InspectorTest : public QObject
{
    Q_OBJECT

private slots:
    void fieldsStandBesideTheirBytes()
    {
        QCOMPARE(linesOf(encode(RosterUpdate{PartFlag::Reset, {{SessionId{7}, false, "A\n"}}, {}})),
                 (QStringList{"RosterUpdate", "size|22|00 16", "type|0x0020|00 20", "part|1|01",
                              "changed.count|1|00 01", "changed[0].id|7|00 00 00 00 00 00 00 07",
                              "changed[0].away|0|00", "changed[0].name|\"A\\u000a\"|00 02 41 0a",
                              "gone.count|0|00 00"}));
        QCOMPARE(linesOf(QByteArray::fromHex("0006 0015 0009")).last(), "reason|Kicked|00 09");
        QCOMPARE(linesOf(QByteArray::fromHex("0006 0016 03 ff")).sliced(3),
                 (QStringList{"watch|3 (Roster|Rooms)|03", "ignored|1 byte|ff"}));
        QCOMPARE(linesOf(QByteArray::fromHex("0005 7777 ab")).first(), "Unknown type 0x7777");
    }

    void secretsNeverShowHoweverThePacketIsCut()
    {
        const QString secret = "~~~~";
        for (QByteArray packet :
             {encode(Hello{.ticket = secret, .token = "~~~~"}), encode(HelloAck{.token = "~~~~"}),
              encode(CreateRoom{.password = secret}), encode(JoinRoom{.password = secret})}) {
            for (packet += "~~~~"; packet.size() >= HeaderSize; packet.chop(1)) {
                const QString shown = linesOf(packet).join('\n');
                QVERIFY2(!shown.contains('~') && !shown.contains("7e"), qPrintable(shown));
            }
        }
    }

    void theLargestEntriesFitAnAdminPacket()
    {
        const RosterEntry wide{SessionId{1}, false, QString(100, QChar(1))};
        QVERIFY(encodedSize(admin::dissect(encode(RosterUpdate{{}, QList<RosterEntry>(400, wide), {}})))
                < MaxPacketSize);
    }

    void aTapIsBoundedAndGoesWithItsLastObserver()
    {
        VirtualServer server;
        VirtualPeer &peer = server.hello();
        const Tap *tap = server.operate().tap(peer.id);
        QCOMPARE(server.operate().tap(peer.id), tap);
        for (int count = 0; count < 200; ++count)
            peer.send(Ping{});
        QCOMPARE(tap->end(), 600U);
        QCOMPARE(tap->end() - tap->begin(), 256U);

        server.operate().untap(peer.id);
        QCOMPARE(peer.connection->tap, tap);
        server.operate().untap(peer.id);
        QCOMPARE(peer.connection->tap, nullptr);
        QVERIFY(server.state().taps.empty());
    }

    void readsShowHowTheBytesArrivedAcrossAResume()
    {
        TestServer server({.limits = {.idleTimeout = 1h}});
        Peer peer(server.port());
        const HelloAck session = peer.hello();
        Observer observer(server.server());
        QStringList seen;
        connect(&observer, &Observer::updated, [&](const admin::Update &update) {
            for (const admin::TraceEntry &entry : update.trace)
                seen.append(entry.summary);
            observer.request();
        });
        QCOMPARE(observer.execute(admin::Inspect{SessionId{99}}).outcome, admin::Answer::Outcome::NotFound);
        QCOMPARE(observer.execute(admin::Inspect{session.sessionId}).outcome, admin::Answer::Outcome::Done);
        observer.request();

        const QByteArray pings = encode(Ping{}) + encode(Ping{});
        peer.sendBytes(pings.first(3));
        QVERIFY(waitUntil([&] { return seen.size() == 1; }));
        peer.sendBytes(pings.sliced(3));
        QVERIFY(waitUntil([&] { return seen.size() == 6; }));
        QCOMPARE(seen, (QStringList{"read 3 bytes: waiting", "read 21 bytes: 2 packets", "Ping", "Pong",
                                    "Ping", "Pong"}));

        Peer again(server.port());
        again.send(Hello{.token = session.token});
        QVERIFY(waitUntil([&] { return seen.size() >= 10; }));
        QCOMPARE(seen.sliced(6, 3), (QStringList{"Hello", "HelloAck", "Goodbye"}));
        QVERIFY(seen.at(9).contains("resumed from"));
    }
};

QTEST_GUILESS_MAIN(InspectorTest)
#include "InspectorTest.moc"
