#include "Peer.h"
#include "ServerProcess.h"
#include "Suite.h"

#include <QRegularExpression>

#include <csignal>
#include <span>
#include <sys/resource.h>

using namespace muster;
using namespace muster::test;
using namespace muster::wire;

class ServerProgramTest : public QObject
{
    Q_OBJECT

private slots:
    void aSignalSaysGoodbyeAndExitsCleanly()
    {
        for (const int signal : {SIGINT, SIGTERM}) {
            ServerProcess server;
            Peer peer(server.port());
            peer.hello("Ann");
            server.sendSignal(signal);
            QCOMPARE(peer.await<Goodbye>().reason, CloseReason::Shutdown);
            QTRY_COMPARE(server.state(), QProcess::NotRunning);
            QCOMPARE(server.exitStatus(), QProcess::NormalExit);
            QCOMPARE(server.exitCode(), 0);
            QVERIFY(server.log().contains("muster.session: session 1 \"Ann\" joined from 127.0.0.1:"));
            QVERIFY(server.log().contains("muster.session: session 1 \"Ann\" left: Shutdown"));
        }
    }

    void aBadOptionNamesItself()
    {
        const QList<QStringList> cases{{"--port", "70000"},
                                       {"--max-packet", "1023"},
                                       {"--idle-timeout", "15"},
                                       {"--listen", "ftp://x"},
                                       {"--host", "a:1"},
                                       {"--host", "a:7777"},
                                       {"--colour"}};
        for (const QStringList &options : cases) {
            ServerProcess server(options);
            server.waitForFinished();
            QCOMPARE(server.exitCode(), 2);
            QVERIFY2(server.log().contains(options.first().sliced(2)), qPrintable(server.log()));
        }
    }

    void aPortInUseIsNamed()
    {
        const ServerProcess first;
        ServerProcess second({"--port", QString::number(first.port())});
        second.waitForFinished();
        QCOMPARE(second.exitCode(), 1);
        QVERIFY(second.log().contains(QString("127.0.0.1:%1: the port is already in use").arg(first.port())));
    }

    void shortOfDescriptorsItRefusesAndRecovers_data()
    {
        QTest::addColumn<QStringList>("options");
        QTest::newRow("tuned") << QStringList();
        QTest::newRow("portable") << QStringList("--portable");
    }
    void shortOfDescriptorsItRefusesAndRecovers()
    {
        QFETCH(QStringList, options);
        ServerProcess server(options, [] {
            const rlimit few{160, 160};
            ::setrlimit(RLIMIT_NOFILE, &few);
        });
        const QRegularExpression lowered(R"(max-sessions is lowered from 50000 to (\d+))");
        QTRY_VERIFY(server.log().contains(lowered));
        const int places = lowered.match(server.log()).captured(1).toInt();
        QVERIFY(places > 40);

        std::vector<std::unique_ptr<Peer>> peers(300);
        for (auto &peer : peers)
            peer = std::make_unique<Peer>(server.port());
        for (const auto &peer : std::span(peers).subspan(places))
            QCOMPARE(peer->await<Goodbye>().reason, CloseReason::ServerFull);
        QCOMPARE(peers[places - 1]->hello().version, 2);

        peers.clear();
        QTRY_VERIFY(server.log().count(" left: ") >= places - 1);
        QCOMPARE(Peer(server.port()).hello().version, 2);
    }
};

MUSTER_SUITE(ServerProgramTest, QCoreApplication)
#include "ServerProgramTest.moc"
