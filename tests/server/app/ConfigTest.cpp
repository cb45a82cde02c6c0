#include "ConfigFile.h"
#include "Ctl.h"
#include "Peer.h"
#include "Refusal.h"
#include "Suite.h"

#include <QRegularExpression>
#include <QStringEncoder>

using namespace muster;
using namespace muster::test;

namespace {

QStringList valuesOf(Options options)
{
    QStringList values;
    for (const Setting &setting : settingsFor(options))
        values.append(setting.name + '=' + setting.value.defaultText);
    return values;
}

} // namespace

class ConfigTest : public QObject
{
    Q_OBJECT

    Folder m_folder;

    Result<Options> read(const QByteArray &content)
    {
        Options options;
        if (const auto failure = readConfigFile(m_folder.save("m.toml", content), settingsFor(options)))
            return *failure;
        return options;
    }

    /// What the program makes of this file and these options.
    QStringList listenersFor(const QByteArray &content, const QStringList &options)
    {
        QProcess server;
        server.start(programPath("muster-server"),
                     QStringList{"--headless", "--config", m_folder.save("m.toml", content)} + options);
        server.waitForReadyRead();
        server.terminate();
        server.waitForFinished();
        return QString(server.readAllStandardOutput())
            .remove("listening on ")
            .split('\n', Qt::SkipEmptyParts);
    }

private slots:
    void eachShapeIsRead()
    {
        const Result<Options> options = read("quiet = true\n"
                                             "max-sessions = 1_000\n"
                                             "max-packet = 2048\n"
                                             "max-backlog = '1 MiB'\n"
                                             "idle-timeout = '2m'\n"
                                             "metrics-port = '9100'\n"
                                             "listen = ['tcp://127.0.0.1:1', 2]\n"
                                             "trusted-proxy = '10.0.0.0/8'\n");
        QCOMPARE(options.problem(), "");
        QVERIFY(options->server.quiet);
        QCOMPARE(options->server.limits.maxSessions, 1000);
        QCOMPARE(options->server.limits.maxPacket, 2048);
        QCOMPARE(options->server.limits.maxBacklog, 1 << 20);
        QCOMPARE(toMilliseconds(options->server.limits.idleTimeout), 120'000);
        QCOMPARE(options->admin.metricsPort.value_or(0), 9100);
        QCOMPARE(options->listen, (QList<Endpoint>{{.port = 1}, {.port = 2}}));
        QCOMPARE(options->server.transport.trustedProxies.size(), 1);
    }

    void pathsAreRelativeToTheFile()
    {
        const Result<Options> options = read("bans = 'state/bans'\ntls-key = '/etc/key.pem'");
        QCOMPARE(options->server.bansFile, m_folder.filePath("state/bans"));
        QCOMPARE(options->server.transport.keyFile, "/etc/key.pem");
    }

    void aFileSavedOnWindowsReadsTheSame()
    {
        const QString text = "# Café\r\nport = 9\r\nbans = 'zoë'\r\n";
        for (const auto encoding : {QStringConverter::Utf8, QStringConverter::Utf16LE}) {
            const Result<Options> options =
                read(QStringEncoder(encoding, QStringConverter::Flag::WriteBom)(text));
            QCOMPARE(options.problem(), "");
            QCOMPARE(options->address.port, 9);
            QCOMPARE(options->server.bansFile, m_folder.filePath("zoë"));
        }
    }

    void anotherEncodingIsNotGuessedAt()
    {
        QVERIFY(read("bans = 'zo\xEB.txt'\n").problem().contains("m.toml:1: this is not UTF-8"));
    }

    void aMistakeNamesFileLineAndKey_data()
    {
        QTest::addColumn<QString>("expected");
        QTest::newRow("colour = 1") << "colour: no such key";
        QTest::newRow("Max_Sessions = 1") << "Max_Sessions: no such key; write max-sessions";
        QTest::newRow("config = 'other'") << "config: no such key";
        QTest::newRow("[server]") << "server: there are no sections";
        QTest::newRow("port = 70000") << "port: \"70000\" is not between 0 and 65535";
        QTest::newRow("port = [1]") << "port: it takes one value";
        QTest::newRow("max-rate = 1.5") << "max-rate: write a whole number";
        QTest::newRow("idle-timeout = 15") << "idle-timeout: \"15\" is not a duration";
        QTest::newRow("idle-timeout = 15s") << "idle-timeout: Error while parsing";
        QTest::newRow("headless = 'yes'") << "headless: \"yes\" is neither true nor false";
        QTest::newRow("quiet = false") << "quiet: Error while parsing";
        QTest::newRow("listen = [':1', 'ftp://x']") << "listen: \"ftp://x\" is not a server address";
        QTest::newRow("ticket-secret-file = ''") << "ticket-secret-file: the file name is empty";
    }
    void aMistakeNamesFileLineAndKey()
    {
        QFETCH(QString, expected);
        const QString problem =
            read(QByteArray("# one\r\nquiet = true\r\n") + QTest::currentDataTag()).problem();
        QVERIFY2(problem.startsWith(m_folder.filePath("m.toml") + ":3: " + expected), qPrintable(problem));
    }

    void theProgramRefusesAFileItCannotUse()
    {
        QVERIFY(refusesToStart({"--config", m_folder.save("m.toml", "port = -1")}, 2, "m.toml:1: port: "));
        QVERIFY(refusesToStart({"--config", m_folder.filePath("absent")}, 2, "absent\": No such file"));
        QVERIFY(refusesToStart({"--config", m_folder.path()}, 2, "is a directory"));
        const QString huge = m_folder.save("m.toml", QByteArray((1 << 20) + 1, '#'));
        QVERIFY(refusesToStart({"--config", huge}, 2, "is larger than 1MiB"));
    }

    void optionsWin()
    {
        const QString file = m_folder.save("m.toml", "max-packet = '2KiB'\nidle-timeout = '7s'");
        const ServerProcess server({"--max-packet", "3KiB", "--config", file});
        const wire::HelloAck ack = Peer(server.port()).hello();
        QCOMPARE(ack.maxPacket, 3072);
        QCOMPARE(ack.idleMs, 7000U);
    }

    void anOptionReplacesTheListenersInTheFile()
    {
        const QByteArray two = "listen = [':0', ':0']";
        QCOMPARE(listenersFor(two, {}).size(), 2);
        QCOMPARE(listenersFor(two, {"--listen", ":0"}).size(), 1);
        QCOMPARE(listenersFor(two, {"--port", "0"}).size(), 1);
    }

    void theSampleHoldsEveryKeyAndTheDefaults()
    {
        QProcess printer;
        printer.start(programPath("muster-server"), {"--print-config"});
        printer.waitForFinished();
        QCOMPARE(printer.exitCode(), 0);

        Options defaults;
        const QList<Setting> settings = settingsFor(defaults);
        QString sample = printer.readAllStandardOutput();
        for (const Setting &setting : settings)
            QVERIFY(sample.contains("\n#" + setting.name + " = "));
        QCOMPARE(valuesOf(*read(sample.toUtf8())), valuesOf(defaults));

        sample.replace(QRegularExpression("\n#(?=[a-z-]+ = [\\[\"]*[0-9f])"), "\n");
        QVERIFY(sample.contains("\nmax-backlog = \"8MiB\""));
        const Result<Options> uncommented = read(sample.toUtf8());
        QCOMPARE(uncommented.problem(), "");
        QCOMPARE(valuesOf(*uncommented), valuesOf(defaults));
    }
};

MUSTER_SUITE(ConfigTest, QCoreApplication)
#include "ConfigTest.moc"
