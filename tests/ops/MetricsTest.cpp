#include "Peer.h"
#include "Refusal.h"
#include "Scrape.h"

#include <QStandardPaths>
#include <QUrl>

using namespace muster;
using namespace muster::test;
using namespace muster::wire;

class MetricsTest : public QObject
{
    Q_OBJECT

private slots:
    void theyFollowTheServer()
    {
        ServerProcess server({"--metrics-port", "0", "--max-sessions", "9"});
        const QUrl url(server.nextUrl("metrics"));
        QCOMPARE(url.host(), "127.0.0.1");
        const auto before = samplesAt(url);
        QCOMPARE(before.value("muster_sessions{state=connected}", -1), 0);

        Peer ann(server.port());
        Peer bob(server.port());
        ann.hello("Ann");
        bob.hello("Bob");
        bob.socket.abort();
        QTRY_COMPARE(samplesAt(url).value("muster_sessions{state=away}"), 1);

        const auto after = samplesAt(url);
        QCOMPARE(after.keys(), before.keys());
        QCOMPARE(after["muster_sessions{state=connected}"], 1);
        QCOMPARE(after["muster_sessions_started_total"], 2);
        QCOMPARE(after["muster_max_sessions"], 9);
        QCOMPARE(after["muster_connections_closed_total{reason=link_lost}"], 1);
        QCOMPARE(after["muster_packets_total{direction=in}"], 2);
        QCOMPARE(after["muster_traffic_bytes_total{direction=in}"],
                 double(2 * encode(Hello{.name = "Ann"}).size()));
        const double turns = after["muster_loop_turn_duration_seconds_count"];
        QVERIFY(turns > 0);
        QCOMPARE(after["muster_loop_turn_duration_seconds_bucket{le=+Inf}"], turns);
    }

    void promtoolAcceptsThem()
    {
        if (QStandardPaths::findExecutable("promtool").isEmpty())
            QSKIP("promtool is not installed");
        ServerProcess server({"--metrics-port", "0"});
        const QByteArray text = scrape(server.nextUrl("metrics"));
        QVERIFY(text.contains("muster_rooms 0"));
        QProcess promtool;
        promtool.start("promtool", {"check", "metrics"});
        promtool.write(text);
        promtool.closeWriteChannel();
        QVERIFY(promtool.waitForFinished());
        QVERIFY2(promtool.exitCode() == 0, promtool.readAllStandardError());
    }

    void aSilentScraperHoldsUpNobody()
    {
        ServerProcess server({"--metrics-port", "0"});
        const QUrl url(server.nextUrl("metrics"));
        const Peer silent(quint16(url.port()));
        QCOMPARE(Peer(server.port()).hello().version, 2);
        QCOMPARE(samplesAt(url).value("muster_sessions_started_total"), 1);
        server.terminate();
        QVERIFY(server.waitForFinished());
        QCOMPARE(server.exitStatus(), QProcess::NormalExit);
    }

    void aPortInUseIsNamed()
    {
        const ServerProcess other;
        const QString port = QString::number(other.port());
        QVERIFY(refusesToStart({"--metrics-port", port}, 1,
                               "metrics on 127.0.0.1:" + port + ": The bound address is already in use"));
    }
};

QTEST_GUILESS_MAIN(MetricsTest)
#include "MetricsTest.moc"
