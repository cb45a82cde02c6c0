#include "LogRation.h"
#include "Suite.h"
#include "wire/TokenBucket.h"

using namespace muster;

class RateTest : public QObject
{
    Q_OBJECT

private slots:
    void aBucketGivesItsBurstThenItsRate()
    {
        const Rate rate{10, 2s};
        const Instant now(1h);
        TokenBucket bucket;
        QVERIFY(bucket.spend(rate, 20, now));
        QCOMPARE(bucket.availableAt(rate, 5), now + 500ms);
        QCOMPARE(bucket.availableAt(rate, 21), Never);
        QVERIFY(bucket.spend(rate, 10, now + 1s));
        QVERIFY(!bucket.spend(rate, 1, now + 1s));
        QVERIFY(TokenBucket().spend({0, 2s}, 1e9, now));
    }

    void refusedLogLinesDoNotDelayTheNext()
    {
        const Instant now(1h);
        LogRation lines;
        int taken = 0;
        for (int line = 0; line < 100; ++line)
            taken += int(lines.take(now));
        QCOMPARE(taken, 20);
        QVERIFY(lines.take(now + 1s));
        QVERIFY(!lines.take(now + 1s));
    }
};

MUSTER_SUITE(RateTest, QCoreApplication)
#include "RateTest.moc"
