#include "Suite.h"
#include "linux/EpollDispatcher.h"

#include <QPointer>
#include <QSocketNotifier>
#include <QThread>
#include <QTimer>

#include <sys/socket.h>
#include <unistd.h>

using namespace std::chrono_literals;

namespace {

struct EpollApplication : QCoreApplication {
    EpollApplication(int &argc, char **argv)
        : QCoreApplication((setEventDispatcher(new muster::EpollDispatcher), argc), argv)
    {
    }
};

/// Two connected sockets, with a notifier on the first.
struct Watched {
    explicit Watched(QSocketNotifier::Type type = QSocketNotifier::Read)
    {
        ::socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data());
        notifier = std::make_unique<QSocketNotifier>(ends[0], type);
        QObject::connect(notifier.get(), &QSocketNotifier::activated, [this] { ++activations; });
    }
    ~Watched()
    {
        notifier.reset();
        ::close(ends[0]);
        ::close(ends[1]);
    }
    void poke() const { ::send(ends[1], "x", 1, 0); }

    std::array<int, 2> ends{};
    std::unique_ptr<QSocketNotifier> notifier;
    int activations = 0;
};

void turn(QEventLoop::ProcessEventsFlags flags = {})
{
    QAbstractEventDispatcher::instance()->processEvents(flags);
}

} // namespace

class DispatcherTest : public QObject
{
    Q_OBJECT

private slots:
    void aReadySocketFiresEachTurnWhileEnabled()
    {
        Watched socket;
        turn();
        QCOMPARE(socket.activations, 0);
        socket.poke();
        turn();
        turn();
        turn(QEventLoop::ExcludeSocketNotifiers);
        QCOMPARE(socket.activations, 2);
        socket.notifier->setEnabled(false);
        turn();
        QCOMPARE(socket.activations, 2);
        socket.notifier->setEnabled(true);
        turn();
        socket.notifier->setEnabled(false);
        socket.notifier->setEnabled(true);
        turn();
        QCOMPARE(socket.activations, 4);
    }

    void readingAndWritingShareADescriptor()
    {
        Watched writer(QSocketNotifier::Write);
        QSocketNotifier reader(writer.ends[0], QSocketNotifier::Read);
        int reads = 0;
        connect(&reader, &QSocketNotifier::activated, [&] { ++reads; });
        turn();
        writer.notifier->setEnabled(false);
        ::shutdown(writer.ends[1], SHUT_WR);
        turn();
        QCOMPARE(std::pair(writer.activations, reads), std::pair(1, 1));
    }

    void aDescriptorReusedMidBatchGetsOnlyItsOwnEvents()
    {
        Watched first;
        auto second = std::make_unique<Watched>();
        const int number = second->ends[0];
        connect(first.notifier.get(), &QSocketNotifier::activated, [&] {
            first.notifier->setEnabled(false);
            second.reset();
            second = std::make_unique<Watched>();
        });
        turn();
        first.poke();
        second->poke();
        turn();
        QCOMPARE(second->ends[0], number);
        QCOMPARE(second->activations, 0);
        second->poke();
        turn();
        QCOMPARE(second->activations, 1);
    }

    void timersFireInOrderAndCanStopEachOther()
    {
        QString fired;
        QTimer stopped;
        stopped.callOnTimeout([&] { fired += 'x'; });
        QTimer::singleShot(2ms, Qt::PreciseTimer, this, [&] {
            fired += 'a';
            stopped.stop();
        });
        stopped.start(3ms);
        QTimer::singleShot(20ms, Qt::PreciseTimer, this, [&] { fired += 'b'; });
        while (fired.size() < 2)
            turn(QEventLoop::WaitForMoreEvents);
        QCOMPARE(fired, "ab");
    }

    void aZeroTimerFiresOnceATurn()
    {
        int fired = 0;
        QTimer timer;
        timer.callOnTimeout([&] { ++fired; });
        timer.start(0);
        turn();
        turn();
        QCOMPARE(fired, 2);
    }

    void timersAreReportedAndGoWithTheirOwner()
    {
        auto *dispatcher = QAbstractEventDispatcher::instance();
        auto owner = std::make_unique<QObject>();
        const int id = owner->startTimer(1h);
        QCOMPARE(dispatcher->registeredTimers(owner.get()).size(), 1);
        QVERIFY(dispatcher->remainingTime(id) > 0);
        owner.reset();
        QCOMPARE(dispatcher->remainingTime(id), -1);
    }

    void anotherThreadWakesALoopThatRunsPostedEventsAndDeletes()
    {
        QEventLoop loop;
        const QPointer<QObject> doomed = new QObject;
        connect(doomed, &QObject::destroyed, &loop, &QEventLoop::quit);
        const std::unique_ptr<QThread> other(
            QThread::create([&] { QMetaObject::invokeMethod(&loop, [&] { doomed->deleteLater(); }); }));
        connect(
            QAbstractEventDispatcher::instance(), &QAbstractEventDispatcher::aboutToBlock, &loop,
            [&] { other->start(); }, Qt::SingleShotConnection);
        loop.exec();
        other->wait();
        QVERIFY(!doomed);
    }
};

MUSTER_SUITE(DispatcherTest, EpollApplication)
#include "DispatcherTest.moc"
