#include "Simulation.h"

#include <QTest>

using namespace muster::simulation;
using namespace Qt::StringLiterals;

#ifdef NDEBUG
constexpr int UsualSeeds = 300;
#else
constexpr int UsualSeeds = 50; // Debug and sanitizer builds are several times slower.
#endif

/// MUSTER_SEEDS=10000 runs more seeds. MUSTER_SEED=17 replays one and logs it; with both, it is the first.
class SimulationTest : public QObject
{
    Q_OBJECT

private slots:
    void invariantsHold();
    void aSeedReplaysExactly();
};

void SimulationTest::invariantsHold()
{
    const bool replay = qEnvironmentVariableIsSet("MUSTER_SEED");
    const quint64 first = qEnvironmentVariable("MUSTER_SEED", u"1"_s).toULongLong();
    const int count = qEnvironmentVariable("MUSTER_SEEDS", QString::number(replay ? 1 : UsualSeeds)).toInt();
    QVERIFY2(count > 0, "MUSTER_SEEDS must be a number above 0");

    Tally total;
    for (quint64 seed = first; seed < first + count; ++seed) {
        const Outcome outcome = simulate(seed, count == 1);
        if (!outcome.failure.isEmpty())
            QFAIL(qPrintable(u"MUSTER_SEED=%1 "_s.arg(seed) + outcome.failure));
        for (auto entry = outcome.tally.begin(); entry != outcome.tally.end(); ++entry)
            total[entry.key()] += entry.value();
    }
    qInfo() << total;

    // Runs in which nothing went wrong would prove nothing.
    for (const char *event :
         {"messages", "refusals", "resumes", "cuts", "stalls", "half-open links", "match starts",
          "views of a room compared", "client saw ResumeRefused", "client saw LinkLost",
          "client saw SlowReader", "unsent as TooLarge", "unsent as OverBandwidth"})
        QVERIFY2(count < UsualSeeds || total.value(event) > 0, event);
}

void SimulationTest::aSeedReplaysExactly()
{
    QCOMPARE(simulate(7).tally, simulate(7).tally);
    QVERIFY(simulate(7).tally != simulate(8).tally);
}

QTEST_GUILESS_MAIN(SimulationTest)
#include "SimulationTest.moc"
