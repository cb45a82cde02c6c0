#include "Suite.h"
#include "Targets.h"

#include <QRandomGenerator>

using namespace muster::fuzz;

/// Keeps the fuzz targets working in builds without libFuzzer. A broken promise aborts the suite.
class FuzzTargetsTest : public QObject
{
    Q_OBJECT

private slots:
    void seedsAndDamagedSeedsBreakNoPromise_data()
    {
        QTest::addColumn<int>("index");
        for (int index = 0; index < std::ssize(Targets); ++index)
            QTest::newRow(Targets[index]->name) << index;
    }

    void seedsAndDamagedSeedsBreakNoPromise()
    {
        QFETCH(int, index);
        const Target &target = *Targets[index];
        const QByteArrayList seeds = target.seeds();
        QVERIFY(!seeds.isEmpty());
        QRandomGenerator random(1);
        for (QByteArray input : seeds) {
            for (int damage = 0; damage < 10; ++damage) {
                target.run(input);
                const qsizetype at = random.bounded(input.size());
                input[at] = char(random.generate());
            }
        }
    }
};

MUSTER_SUITE(FuzzTargetsTest, QCoreApplication)
#include "FuzzTargetsTest.moc"
