#include "Certificates.h"
#include "Counting.h"
#include "Ctl.h"
#include "NatsServer.h"
#include "Refusal.h"
#include "Scrape.h"
#include "Suite.h"

#include <muster/Client.h>

#include <QSignalSpy>
#include <QTcpServer>
#include <QTemporaryDir>
#include <QTimer>

#include <csignal>

using namespace muster;
using namespace muster::test;

namespace {

constexpr int PastSilenceMs = 20'000;

QStringList joining(const QString &brokerUrl, int node, const QStringList &more = {})
{
    return QStringList{"--nats", brokerUrl, "--node", QString::number(node)} + more;
}

struct Node : ServerProcess {
    Node(const NatsServer &broker, int number, const QStringList &more = {})
        : ServerProcess(joining(broker.url(), number, more))
    {
    }
    bool hasLinked(int node) { return log().contains(QString("node %1 is linked").arg(node)); }
};

/// Greets as a broker that requires TLS, and never answers the handshake.
struct StallingBroker : QTcpServer {
    explicit StallingBroker(quint16 port = 0)
    {
        connect(this, &QTcpServer::newConnection, [this] {
            while (QTcpSocket *socket = nextPendingConnection()) {
                socket->write("INFO {\"tls_required\":true,\"max_payload\":1048576}\r\n");
                connect(
                    socket, &QTcpSocket::readyRead, this, [this] { ++handshakes; }, Qt::SingleShotConnection);
            }
        });
        listen(QHostAddress::LocalHost, port);
    }

    int handshakes = 0;
};

struct Player : Client {
    explicit Player(const ServerProcess &server)
    {
        connect(this, &Client::messageReceived,
                [this](quint64, const QByteArray &text) { heard.append(text); });
        connectToServer(server.url());
    }

    bool create(int seats)
    {
        createRoom({.seats = seats});
        return waitUntil([this] { return inRoom(); });
    }

    bool join(const Player &host)
    {
        const quint32 id = host.room().id;
        return waitUntil([&] { return rooms()->find(id).id == id; }) && joinRoom(id) != 0
               && waitUntil([this] { return inRoom(); });
    }

    QByteArrayList heard;
};

} // namespace

class ClusterProgramTest : public QObject
{
    Q_OBJECT

    Folder m_folder;

private slots:
    void initTestCase()
    {
        if (NatsServer::program().isEmpty())
            QSKIP("nats-server is not installed");
    }

    void twoNodesAreOneLobby()
    {
        const NatsServer broker;
        Node one(broker, 1);
        Node two(broker, 2);
        Player ann(one);
        Player bob(two);
        QTRY_COMPARE(ann.roster()->count(), 2);
        QTRY_COMPARE(bob.roster()->count(), 2);

        ann.quickMatch(2);
        bob.quickMatch(2);
        QTRY_COMPARE(ann.members()->count(), 2);
        QTRY_COMPARE(bob.room().id, ann.room().id);
        ann.send("e4");
        bob.send("e5");
        QTRY_COMPARE(bob.heard, QByteArrayList{"e4"});
        QTRY_COMPARE(ann.heard, QByteArrayList{"e5"});

        QVERIFY(ctl(one, {"status"}).out.contains(QRegularExpression("node 2 +up, 1 session")));
        QVERIFY(ctl(one, {"--json", "status"}).out.contains("\"hasBroker\":true,\"node\":1"));
        QVERIFY(ctl(one, {"notice", "hi"}).out.contains("1 session on this node"));

        QVERIFY(refusesToStart(joining(broker.url(), 2), 1, "Another server in this cluster is node 2"));
        two.terminate();
        QTRY_COMPARE(ann.roster()->count(), 1);
        QTRY_COMPARE(two.state(), QProcess::NotRunning);
        QCOMPARE(two.exitStatus(), QProcess::NormalExit);
        QCOMPARE(two.exitCode(), 0);
    }

    void aBrokerThatCannotCarryADatagramIsNamed()
    {
        const NatsServer broker({"--config", m_folder.save("small.conf", "max_payload: 64KB\n")});
        QVERIFY(refusesToStart(joining(broker.url(), 1), 1, "max_payload"));
    }

    void aKilledAndAPausedNodeLeaveNoGhosts()
    {
        const NatsServer broker;
        Node steady(broker, 1, {"--idle-timeout", "1m"});
        Node killed(broker, 2);
        Node paused(broker, 3, {"--idle-timeout", "1m"});
        Player host(steady);
        Player guestFromKilled(killed);
        Player hostOnPaused(paused);
        Player guestOnPaused(steady);
        QVERIFY(host.create(2) && guestFromKilled.join(host));
        QVERIFY(hostOnPaused.create(2) && guestOnPaused.join(hostOnPaused));
        QTRY_COMPARE(host.roster()->count(), 4);
        QSignalSpy memberLeft(&host, &Client::memberLeft);
        QSignalSpy roomLeft(&guestOnPaused, &Client::roomLeft);

        guestFromKilled.setAutoReconnect(false);
        killed.kill();
        paused.sendSignal(SIGSTOP);
        QTRY_COMPARE_WITH_TIMEOUT(host.roster()->count(), 2, PastSilenceMs);
        QTRY_COMPARE(host.rooms()->count(), 1);
        QTRY_COMPARE(memberLeft.size() + roomLeft.size(), 2);
        QCOMPARE(memberLeft[0][1].value<CloseReason>(), CloseReason::LinkLost);
        QCOMPARE(roomLeft[0][0].value<CloseReason>(), CloseReason::LinkLost);

        QVERIFY(
            ctl(steady, {"kick", QString::number(hostOnPaused.sessionId())}).err.contains("out of reach"));

        paused.sendSignal(SIGCONT);
        QTRY_COMPARE(host.roster()->count(), 3);
        QTRY_COMPARE(hostOnPaused.members()->count(), 1);
        QTRY_COMPARE(host.rooms()->find(hostOnPaused.room().id).players, 1);
        QVERIFY(guestOnPaused.join(hostOnPaused));
    }

    void aPausedNodeWhoseNumberWasTakenExits()
    {
        const NatsServer broker;
        Node old(broker, 1);
        old.sendSignal(SIGSTOP);
        Node successor(broker, 1);
        old.sendSignal(SIGCONT);
        QTRY_COMPARE(old.state(), QProcess::NotRunning);
        QCOMPARE(old.exitCode(), 1);
        QVERIFY(old.log().contains("Another server in this cluster is node 1"));
        QCOMPARE(Peer(successor.port()).hello().version, 2);
    }

    void aBrokerRestartLosesNoMessage()
    {
        NatsServer broker;
        Node one(broker, 1);
        Node two(broker, 2);
        Player ann(one);
        Player bob(two);
        QVERIFY(ann.create(2) && bob.join(ann));
        QByteArrayList sent;
        QTimer traffic;
        connect(&traffic, &QTimer::timeout, [&] {
            sent.append(QByteArray::number(sent.size()));
            ann.send(sent.last());
            bob.send(sent.last());
        });
        traffic.start(10);

        QTRY_VERIFY(bob.heard.size() > 5);
        broker.kill();
        QTRY_VERIFY(one.log().contains("the broker does not answer"));
        const qsizetype sentWithoutBroker = sent.size();
        QVERIFY(bob.heard.size() < sentWithoutBroker);
        broker.start();
        QTRY_VERIFY(bob.heard.size() > sentWithoutBroker);
        traffic.stop();
        QTRY_COMPARE(bob.heard, sent);
        QTRY_COMPARE(ann.heard, sent);
    }

    void theBrokerMayAskForAPassword()
    {
        const auto withPassword = [](const QString &word) {
            return QStringList{"--user", "ann", "--pass", word};
        };
        NatsServer broker(withPassword("s3@cr:et/%41%"));
        QVERIFY(refusesToStart(joining(broker.url("nats://ann:wrong@127.0.0.1"), 1), 1,
                               "Authorization Violation"));
        ServerProcess node(joining(broker.url("nats://ann:s3@cr:et/%41%@127.0.0.1"), 1));
        QVERIFY2(node.port() != 0, qPrintable(node.log()));

        // libnats gives up for good after two refusals.
        broker.kill();
        broker.start(withPassword("mistyped"));
        QTRY_VERIFY(broker.log().count("authentication error") >= 3);
        QTRY_VERIFY(node.log().contains("the broker does not answer"));
        broker.kill();
        broker.start(withPassword("s3@cr:et/%41%"));
        QTRY_COMPARE(node.log().count("the broker answers"), 2);
        QVERIFY(node.log().contains("Authorization Violation"));
        QVERIFY(!node.log().contains("s3@cr"));
    }

    void theBrokerIsVerifiedOverTls()
    {
        if (!Certificates::areAvailable())
            QSKIP("TLS or the openssl program is missing");
        Certificates &authority = Certificates::shared();
        const auto serving = [&](const Certificates::Pair &pair) {
            return QStringList{"--tlsverify",        "--tlscacert", authority.caFile(), "--tlscert",
                               pair.certificateFile, "--tlskey",    pair.keyFile};
        };
        const QStringList trusting{"--nats-ca", authority.caFile()};
        const QStringList showing{"--nats-cert", authority.server().certificateFile, "--nats-key",
                                  authority.server().keyFile};
        const NatsServer broker(serving(authority.server()));
        const QString url = broker.url("tls://localhost");
        ServerProcess node(joining(url, 1, trusting + showing));
        QVERIFY2(node.port() != 0, qPrintable(node.log()));
        QVERIFY(refusesToStart(joining(url, 2, showing), 1, "Cannot connect to NATS"));
        QVERIFY(refusesToStart(joining(url, 2, trusting), 1, "Cannot connect to NATS"));

        const NatsServer misnamed(serving(authority.issue({.names = "DNS:other.example"})));
        QVERIFY(
            refusesToStart(joining(misnamed.url("tls://localhost"), 2, trusting + showing), 1, "mismatch"));
        const NatsServer plain;
        QVERIFY(refusesToStart(joining(plain.url("tls://localhost"), 2), 1, "Cannot connect to NATS"));
    }

    void theSystemsAuthoritiesAreTrustedBesideOurs()
    {
        if (!Certificates::areAvailable())
            QSKIP("TLS or the openssl program is missing");
        const Certificates &authority = Certificates::shared();
        const Certificates unrelated;
        const NatsServer broker({"--tls", "--tlscert", authority.server().certificateFile, "--tlskey",
                                 authority.server().keyFile});
        const QStringList options =
            joining(broker.url("tls://localhost"), 1, {"--nats-ca", unrelated.caFile()});
        QVERIFY(refusesToStart(options, 1, "Cannot connect to NATS"));
        qputenv("SSL_CERT_FILE", QFile::encodeName(authority.caFile()));
        ServerProcess node(options);
        qunsetenv("SSL_CERT_FILE");
        QVERIFY2(node.port() != 0, qPrintable(node.log()));
    }

    void aStalledHandshakeFailsTheStart()
    {
        const StallingBroker broker;
        QProcess node;
        node.start(programPath("muster-server"),
                   joining(QString("tls://127.0.0.1:%1").arg(broker.serverPort()), 1,
                           {"--headless", "--port", "0"}));
        QTRY_COMPARE(broker.handshakes, 1);
        QVERIFY(node.waitForFinished());
        QCOMPARE(node.exitCode(), 1);
        QVERIFY(node.readAllStandardError().contains("timed out in the TLS handshake"));
    }

    void aStalledHandshakeHoldsUpNeitherStopNorReconnection()
    {
        if (!Certificates::areAvailable())
            QSKIP("TLS or the openssl program is missing");
        const Certificates &authority = Certificates::shared();
        const QStringList serving{"--tls", "--tlscert", authority.server().certificateFile, "--tlskey",
                                  authority.server().keyFile};
        NatsServer broker(serving);
        const QString url = broker.url("tls://127.0.0.1");
        ServerProcess stopped(joining(url, 1, {"--nats-ca", authority.caFile()}));
        ServerProcess patient(joining(url, 2, {"--nats-ca", authority.caFile()}));
        broker.kill();
        StallingBroker stalling(quint16(QUrl(url).port()));
        QTRY_COMPARE(stalling.handshakes, 2);
        stalling.close(); // Its connections stay open.

        stopped.terminate();
        QVERIFY(stopped.waitForFinished());
        QCOMPARE(stopped.exitStatus(), QProcess::NormalExit);
        QCOMPARE(stopped.exitCode(), 0);

        broker.start(serving);
        QTRY_COMPARE_WITH_TIMEOUT(patient.log().count("the broker answers"), 2, PastSilenceMs);
        QVERIFY(patient.log().contains("the connection to NATS is stuck"));
    }

    void everyNodeKeepsABanInItsFile()
    {
        const NatsServer broker;
        Node one(broker, 1, {"--bans", m_folder.filePath("1")});
        Node two(broker, 2, {"--bans", m_folder.filePath("2")});
        QTRY_VERIFY(one.hasLinked(2));
        QCOMPARE(ctl(one, {"ban", "192.0.2.0/24"}).exitCode, 0);
        const Node late(broker, 3, {"--bans", m_folder.filePath("3")});
        for (const char *file : {"1", "2", "3"})
            QTRY_VERIFY2(m_folder.read(file).contains("192.0.2.0/24"), file);

        QCOMPARE(ctl(late, {"unban", "192.0.2.0/24"}).exitCode, 0);
        for (const char *file : {"1", "2", "3"})
            QTRY_VERIFY2(!m_folder.read(file).contains("192.0.2.0/24"), file);
    }

    void aNodeThatCannotSaveSpreadsNoBanAndCatchesUp()
    {
        const NatsServer broker;
        Node one(broker, 1);
        QVERIFY(QDir(m_folder.path()).mkdir("disk"));
        Node two(broker, 2, {"--bans", m_folder.filePath("disk/bans")});
        QTRY_VERIFY(one.hasLinked(2));
        QVERIFY(QDir(m_folder.path()).rmdir("disk"));
        QCOMPARE(ctl(two, {"ban", "192.0.2.2"}).exitCode, 4);
        QCOMPARE(ctl(one, {"ban", "192.0.2.1"}).exitCode, 0);
        QTRY_VERIFY(two.log().contains("in force but not saved"));
        QTRY_COMPARE(ctl(two, {"bans"}).out, "192.0.2.1\n");
        QCOMPARE(ctl(one, {"bans"}).out, "192.0.2.1\n");

        QVERIFY(QDir(m_folder.path()).mkdir("disk"));
        QCOMPARE(ctl(two, {"ban", "192.0.2.3"}).exitCode, 0);
        QCOMPARE(m_folder.read("disk/bans"), "192.0.2.3\n192.0.2.1\n");
    }

    void metricsShowTheBrokerAndTheNodes()
    {
#ifndef MUSTER_HAS_METRICS
        QSKIP("This build is without metrics");
#endif
        NatsServer broker;
        Node one(broker, 1, {"--metrics-port", "0"});
        const QUrl url(one.nextUrl("metrics"));
        const Node two(broker, 2);
        QTRY_COMPARE(samplesAt(url).value("muster_cluster_nodes{state=up}"), 2);
        QCOMPARE(samplesAt(url).value("muster_cluster_broker_up"), 1);
        broker.kill();
        QTRY_COMPARE(samplesAt(url).value("muster_cluster_broker_up", -1), 0);
        QTRY_COMPARE(samplesAt(url).value("muster_cluster_nodes{state=silent}"), 1);
    }

#ifdef MUSTER_HAS_STATE
    void restartingEachNodeInTurnEndsNoMatch()
    {
        const NatsServer broker;
        const QTemporaryDir folder;
        std::array<std::optional<Node>, 3> nodes;
        const auto start = [&](int index) {
            const QString port = QString::number(nodes[index] ? nodes[index]->port() : 0);
            nodes[index].emplace(
                broker, index + 1,
                QStringList{"--state", folder.filePath(QString::number(index)), "--port", port});
            QVERIFY2(nodes[index]->port() != 0, qPrintable(nodes[index]->log()));
        };
        for (const int index : {0, 1, 2})
            start(index);
        QTRY_VERIFY(nodes[1]->hasLinked(1) && nodes[2]->hasLinked(1));
        Counters players;
        startCounting(players, {nodes[0]->url(), nodes[1]->url(), nodes[2]->url()});
        for (int step = 0; step < 6 && !QTest::currentTestFailed(); ++step) {
            countOn(players, 5);
            nodes[step % 3]->sendSignal(step < 3 ? SIGTERM : SIGKILL);
            QTRY_COMPARE(nodes[step % 3]->state(), QProcess::NotRunning);
            start(step % 3);
        }
        countOn(players, 5);
        QVERIFY(players.front()->self().host);
    }
#endif
};

MUSTER_SUITE(ClusterProgramTest, QCoreApplication)
#include "ClusterProgramTest.moc"
