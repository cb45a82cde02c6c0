#include "Suite.h"
#include "VirtualServer.h"

using namespace muster;
using namespace muster::test;
using namespace muster::wire;

using Ids = std::vector<SessionId>;

class ListsTest : public QObject
{
    Q_OBJECT

    static Ids idsIn(const QList<SessionId> &list) { return {list.begin(), list.end()}; }

private slots:
    void theRosterFollowsJoinsAndLeaves()
    {
        VirtualServer server;
        VirtualPeer &a = server.plain();
        server.settleLists();
        VirtualPeer &b = server.plain();
        server.settleLists();
        VirtualPeer &c = server.plain();
        server.settleLists();
        c.cut();
        server.settleLists();
        for (const Ids &roster : {Ids{a.id}, Ids{a.id, b.id}, Ids{a.id, b.id, c.id}, Ids{a.id, b.id}})
            QCOMPARE(a.take<RosterSnapshot>().sessions, roster);
        QCOMPARE(a.inbox.types(), {});
    }

    void aVisitThatChangesNothingIsNotSent()
    {
        VirtualServer server;
        VirtualPeer &plain = server.plain();
        VirtualPeer &watcher = server.hello({.watch = WatchFlag::Roster});
        server.settleLists();
        plain.inbox.clear();
        watcher.inbox.clear();
        server.plain().cut();
        server.settleLists();
        QCOMPARE(plain.inbox.types() + watcher.inbox.types(), {});
    }

    void aPlainRosterIsCutOpenlyAndHoldsItsRecipient()
    {
        VirtualServer server;
        QList<VirtualPeer *> peers;
        QList<SessionId> ids;
        for (int count = 0; count < 129; ++count) {
            peers.append(&server.plain());
            ids.append(peers.last()->id);
            server.settleLists();
            QCOMPARE(peers.first()->inbox.takeAll<ListCut>().size(), count == 127 ? 1 : 0);
        }
        QCOMPARE(peers.first()->inbox.takeAll<RosterSnapshot>().last().sessions, idsIn(ids.first(127)));
        VirtualPeer &late = *peers.last();
        QCOMPARE(late.inbox.types(), (typesOf<RosterSnapshot, ListCut>()));
        QCOMPARE(late.take<RosterSnapshot>().sessions, idsIn(ids.first(126) << late.id));

        late.inbox.clear();
        peers[126]->cut();
        peers[127]->cut();
        server.settleLists();
        QCOMPARE(late.inbox.types(), {});
        peers[0]->cut();
        server.settleLists();
        QCOMPARE(late.take<RosterSnapshot>().sessions, idsIn(ids.sliced(1, 125) << late.id));
        server.plain();
        server.plain();
        server.settleLists();
        QCOMPARE(late.inbox.types(), (typesOf<RosterSnapshot, ListCut>()));
    }

    void thePlainRoomListComesOnChangeOnly()
    {
        VirtualServer server;
        server.room<1>({4});
        VirtualPeer &peer = server.plain();
        server.room<1>({4, RoomFlag::Private});
        server.settleLists();
        QVERIFY(!peer.inbox.has<RoomList>());
        for (int count = 0; count < 127; ++count)
            server.room<1>({4});
        server.settleLists();
        QCOMPARE(peer.inbox.types().last(2), (typesOf<RoomList, ListCut>()));
        QCOMPARE(peer.take<RoomList>().rooms.size(), 127);
    }

    void aWatcherGetsTheWholeListThenMergedChanges()
    {
        VirtualServer server;
        VirtualPeer &watcher = server.hello({.watch = WatchFlag::Roster, .name = "Ann"});
        VirtualPeer &leaver = server.hello();
        server.settleLists();
        QCOMPARE(bytesOf(watcher.take<RosterUpdate>()),
                 bytesOf(RosterUpdate{PartFlag::Reset, {{watcher.id, false, "Ann"}, {leaver.id}}}));
        VirtualPeer &away = server.hello({.name = "Bo"});
        away.cut();
        leaver.send(Goodbye{});
        server.settleLists();
        QCOMPARE(bytesOf(watcher.take<RosterUpdate>()),
                 bytesOf(RosterUpdate{{}, {{away.id, true, "Bo"}}, {leaver.id}}));
        watcher.send(Watch{});
        server.hello();
        server.settleLists();
        QCOMPARE(watcher.inbox.types(), {});
    }

    void aLongListComesInParts()
    {
        VirtualServer server;
        const std::string longest(64, 'x');
        for (int count = 0; count < 1000; ++count)
            server.room<1>({2, {}, longest, longest});
        VirtualPeer &watcher = server.hello({.watch = WatchFlag::Rooms});
        server.settleLists();
        QList<int> flags;
        qsizetype rooms = 0;
        for (const RoomsUpdate &part : watcher.inbox.takeAll<RoomsUpdate>()) {
            flags.append(int(part.part.toInt()));
            rooms += std::ssize(part.changed);
        }
        QCOMPARE(flags, QList({3, 2, 0}));
        QCOMPARE(rooms, 1000);
    }

    void aWatcherThatFellBehindStartsAfresh()
    {
        VirtualServer server;
        VirtualPeer &watcher = server.hello({.watch = WatchFlag::Roster});
        server.settleLists();
        watcher.inbox.clear();
        watcher.setWindow(5);
        for (int count = 0; count < 20; ++count) {
            server.hello();
            server.settleLists();
        }
        QCOMPARE(server.parts().delivery.totalBacklog(), 0);
        watcher.setWindow(1 << 20);
        server.settleLists();
        const QList<RosterUpdate> updates = watcher.inbox.takeAll<RosterUpdate>();
        QCOMPARE(updates.size(), 2);
        QVERIFY(updates.last().part.testFlag(PartFlag::Reset));
        QCOMPARE(updates.last().changed.size(), 21);
    }

    void wholeListsComeAtMostOnceASecond()
    {
        VirtualServer server;
        VirtualPeer &watcher = server.hello();
        for (int round = 0; round < 25; ++round) {
            watcher.send(Watch{}, Watch{WatchFlag::Roster});
            server.settleLists();
        }
        QCOMPARE(watcher.inbox.takeAll<RosterUpdate>().size(), 3);
    }

    void aPlainSessionCannotWatch()
    {
        VirtualServer server;
        VirtualPeer &peer = server.plain();
        peer.send(Watch{WatchFlag::Roster}, Ack{7});
        server.settleLists();
        QCOMPARE(peer.inbox.types(), typesOf<RosterSnapshot>());
    }
};

MUSTER_SUITE(ListsTest, QCoreApplication)
#include "ListsTest.moc"
