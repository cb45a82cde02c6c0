#include "FourInARow.h"

#include <muster/TestRoom.h>

#include <QTest>

using namespace std::chrono_literals;
using muster::ErrorCode;

struct Match {
    Match()
    {
        room.setReady(red);
        room.setReady(yellow);
    }

    quint64 idIn(const QString &property) const { return room.roomProperty(property).toULongLong(); }

    void play(const QByteArray &columns)
    {
        for (const char column : columns)
            QCOMPARE(room.send(idIn("turn"), QByteArray(1, column)), muster::Accepted);
    }

    muster::TestRoom room{muster::makeLogic<four::FourInARow>};
    const quint64 red = room.join("Ada");
    const quint64 yellow = room.join("Bo");
};

class FourRulesTest : public QObject
{
    Q_OBJECT

private slots:
    void fourInAnyDirectionWin()
    {
        for (const char *moves : {"0011332", "0101010", "01122323363", "65544343303"}) {
            Match match;
            match.play(moves);
            QCOMPARE(match.idIn("winner"), match.red);
            QCOMPARE(match.room.roomProperty("board").count('R'), 4);
            QVERIFY(!match.room.room().playing);
        }
    }

    void aFullBoardIsADrawAndTheOtherPlayerStartsNext()
    {
        Match match;
        match.play("010101101010232323323232454545545454666666");
        QCOMPARE(match.room.roomProperty("winner"), "0");
        match.room.setReady(match.red);
        match.room.setReady(match.yellow);
        QCOMPARE(match.idIn("turn"), match.yellow);
    }

    void nobodyCanCheat()
    {
        Match match;
        match.play("000000");
        QCOMPARE(match.room.send(match.yellow, "1"), ErrorCode::NotAllowed);
        for (const char *move : {"0", "7", "/", "", "11"})
            QCOMPARE(match.room.send(match.red, move), ErrorCode::Invalid);
        QCOMPARE(match.room.setRoomProperty(match.red, "winner", "1"), ErrorCode::NotAllowed);
        QCOMPARE(match.room.kick(match.red, match.yellow), ErrorCode::NotAllowed);
    }

    void aMinuteWithoutAMoveLoses()
    {
        Match match;
        match.room.wait(59s);
        QCOMPARE(match.room.takeMessages(match.red).last().payload, "1");
        match.room.wait(1s);
        QCOMPARE(match.idIn("winner"), match.yellow);
    }

    void leavingLoses()
    {
        Match match;
        match.room.leave(match.room.spectate());
        QVERIFY(match.room.room().playing);
        match.room.leave(match.red);
        QCOMPARE(match.idIn("winner"), match.yellow);
        QCOMPARE(match.room.startMatch(match.yellow), ErrorCode::NotReady);
    }
};

QTEST_APPLESS_MAIN(FourRulesTest)
#include "FourRulesTest.moc"
