#include "Driving.h"
#include "MonitorWindow.h"
#include "Peer.h"
#include "RemoteAdmin.h"
#include "ServerProcess.h"
#include "Suite.h"
#include "ui/Banner.h"

using namespace muster;
using namespace muster::test;
using namespace Qt::StringLiterals;

/// The monitor on a server in another process, and the program around it.
class MonitorRemoteTest : public QObject
{
    Q_OBJECT

private slots:
    void showsThatTheServerIsAwayAndRecovers()
    {
        auto server = std::make_unique<ServerProcess>();
        const quint16 port = server->port();
        remote::RemoteAdmin admin({.port = port});
        monitor::MonitorWindow window(admin);
        checkModels(window);
        window.show();
        QCOMPARE(label(window, "state"), u"Attaching…"_s);
        Peer ann(port);
        Peer bob(port);
        ann.hello(u"Ann"_s);
        bob.hello(u"Bob"_s);
        QTRY_COMPARE(cells(window, "roster", 1), (QStringList{u"Ann"_s, u"Bob"_s}));
        table(window, "sessions")->selectRow(0);
        click(window, "kick");

        server.reset();
        QTRY_COMPARE(label(window, "state"), u"The server is away"_s);
        QVERIFY(part<ui::Banner>(window, "problem")->text().contains(QString::number(port)));
        QCOMPARE(label(window, "sessionCount"), u"–"_s);
        QCOMPARE(cells(window, "sessions", 1) + cells(window, "roster", 1), QStringList());
        QVERIFY(!part(window, "startStop")->isVisible());

        server = std::make_unique<ServerProcess>(QStringList{u"--port"_s, QString::number(port)});
        Peer newcomer(port);
        newcomer.hello(u"Cy"_s);
        QTRY_COMPARE_WITH_TIMEOUT(cells(window, "sessions", 1), QStringList{u"Cy"_s}, 15'000);
        QCOMPARE(label(window, "state"), u"Listening on "_s + server->url());
        QVERIFY(!part(window, "problem")->isVisible());
        QVERIFY(logText(window).contains(u"Attached to the server"));
        QVERIFY2(!window.findChild<QMessageBox *>(), "Ann's id may now be Cy's");
    }

    void theProgramNamesWhyItCannotStart_data()
    {
        QTest::addColumn<QStringList>("arguments");
        QTest::addColumn<int>("exitCode");
        QTest::addColumn<QString>("cause");
        QTest::newRow("bad port") << QStringList{"--port", "x"} << 2 << "--port";
        QTest::newRow("no token") << QStringList{"tcp://127.0.0.1:1"} << 2 << "--token-file";
#ifdef Q_OS_LINUX
        QTest::newRow("no display") << QStringList() << 1 << "muster-ctl";
#endif
    }

    void theProgramNamesWhyItCannotStart()
    {
        QFETCH(QStringList, arguments);
        QFETCH(int, exitCode);
        QFETCH(QString, cause);
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        for (const char *name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"})
            environment.remove(name);
        QProcess program;
        program.setProcessEnvironment(environment);
        program.start(programPath(u"muster-monitor"_s), arguments);
        QVERIFY(program.waitForFinished());
        QCOMPARE(program.exitCode(), exitCode);
        QVERIFY(program.readAllStandardError().contains(cause.toUtf8()));
    }
};

MUSTER_SUITE(MonitorRemoteTest, QApplication)
#include "MonitorRemoteTest.moc"
