#include "BrokerUrl.h"
#include "Certificates.h"
#include "Ctl.h"
#include "Exposure.h"
#include "Log.h"
#include "Options.h"
#include "Peer.h"
#include "Refusal.h"

#include <QNetworkProxy>
#include <QRegularExpression>
#include <QSslSocket>

#include <array>
#include <csignal>
#include <fcntl.h>
#include <unistd.h>

using namespace muster;
using namespace muster::test;
using namespace muster::wire;

namespace {

/// A pipe that is full from the start.
struct FullPipe {
    FullPipe()
    {
        if (::pipe(ends.data()) != 0)
            qFatal("No pipe");
        ::fcntl(ends[0], F_SETFD, FD_CLOEXEC);
        ::fcntl(ends[1], F_SETFL, O_NONBLOCK);
        while (::write(ends[1], "\n", 1) == 1) {
        }
        ::fcntl(ends[1], F_SETFL, 0);
    }
    ~FullPipe()
    {
        for (const int end : ends)
            ::close(end);
    }

    QByteArray readUpTo(const QByteArray &words) const
    {
        QByteArray text;
        std::array<char, 1 << 16> buffer{};
        while (!text.right(1000).contains(words))
            text.append(buffer.data(), ::read(ends[0], buffer.data(), buffer.size()));
        return text;
    }

    std::array<int, 2> ends{};
};

QSslCertificate certificateAt(quint16 port)
{
    QSslSocket socket;
    socket.setProxy(QNetworkProxy::NoProxy);
    socket.setPeerVerifyMode(QSslSocket::QueryPeer);
    socket.connectToHostEncrypted("127.0.0.1", port);
    socket.waitForEncrypted();
    return socket.peerCertificate();
}

} // namespace

class OperatingTest : public QObject
{
    Q_OBJECT

    Folder m_folder;

private slots:
    void aBrokenLogStopsNothing_data()
    {
        QTest::addColumn<int>("unused");
        for (const char *stream : {"full", "without a reader", "closed"})
            QTest::newRow(stream) << 0;
    }
    void aBrokenLogStopsNothing()
    {
        const QByteArray stream = QTest::currentDataTag();
        FullPipe pipe;
        if (stream == "without a reader")
            ::close(std::exchange(pipe.ends[0], -1));
        ServerProcess server({}, [&] { stream == "closed" ? ::close(2) : ::dup2(pipe.ends[1], 2); });
        for (int visit = 0; visit < 20; ++visit)
            QCOMPARE(Peer(server.port()).hello().version, 2);
        QCOMPARE(server.state(), QProcess::Running);
        server.terminate();
        QVERIFY(server.waitForFinished());
        QCOMPARE(server.exitStatus(), QProcess::NormalExit);
        QCOMPARE(server.exitCode(), 0);
    }

    void everyLineIsWrittenOrCounted()
    {
        constexpr int Lines = 1000;
        const FullPipe pipe;
        const int standardError = ::dup(2);
        ::dup2(pipe.ends[1], 2);
        const QtMessageHandler testHandler = qInstallMessageHandler(nullptr);
        const Log log;
        qCInfo(lcServer, "one\nline\x1b[2J");
        for (int line = 0; line < Lines; ++line)
            qCInfo(lcServer).noquote() << QString(10'000, 'x') + " end";
        const QString text = pipe.readUpTo("was not being read\n");
        qInstallMessageHandler(testHandler);
        ::dup2(standardError, 2);

        QVERIFY(text.contains("info muster.server: one\\u000aline\\u001b[2J\n"));
        const int dropped = QRegularExpression(": (\\d+) lines were dropped").match(text).captured(1).toInt();
        QVERIFY(dropped > 0);
        QCOMPARE(text.count(" end\n") + dropped, Lines);
    }

    void aNameCannotForgeALine()
    {
        ServerProcess server;
        Peer peer(server.port());
        peer.hello(QString::fromUtf16(u"a\u2028b\" left"));
        peer.socket.abort();
        QTRY_VERIFY(server.log().contains("\"a\\u2028b\\\" left\" is away"));
    }

    void aHangUpReadsTheBansAgain()
    {
        ServerProcess server({"--bans", m_folder.save("bans", "")});
        Peer peer(server.port());
        peer.hello();
        m_folder.save("bans", "127.0.0.1\nnonsense\n");
        server.sendSignal(SIGHUP);
        QTRY_VERIFY(server.log().contains(QRegularExpression("not reloaded.*bans.*2.*nonsense")));
        QCOMPARE(Peer(server.port()).hello().version, 2);
        QVERIFY(refusesToStart({"--bans", m_folder.filePath("bans")}, 1, "nonsense"));

        m_folder.save("bans", "127.0.0.1\n");
        server.sendSignal(SIGHUP);
        QCOMPARE(peer.await<Goodbye>().reason, CloseReason::Banned);
        QTRY_VERIFY(server.log().contains("muster.server: reloaded"));
    }

    void aHangUpReadsTheCertificateAgain()
    {
        if (!Certificates::areAvailable())
            QSKIP("TLS or the openssl program is missing");
        const auto install = [this](const Certificates::Pair &pair) {
            m_folder.save("key", Certificates::read(pair.keyFile));
            return QSslCertificate(
                Certificates::read(m_folder.save("cert", Certificates::read(pair.certificateFile))));
        };
        install(Certificates::shared().server());
        const QStringList options{"--listen",   "tls://127.0.0.1:0",
                                  "--tls-cert", m_folder.filePath("cert"),
                                  "--tls-key",  m_folder.filePath("key")};
        QVERIFY(refusesToStart(options.first(2), 1, "tls-cert"));
        QVERIFY(refusesToStart(options.sliced(2), 2, "nothing would be encrypted"));
        ServerProcess server(options);

        const QSslCertificate renewed = install(Certificates::shared().issue({}));
        server.sendSignal(SIGHUP);
        QTRY_VERIFY(server.log().contains("muster.server: reloaded"));
        QCOMPARE(certificateAt(server.port()), renewed);

        m_folder.save("cert", "half a file");
        server.sendSignal(SIGHUP);
        QTRY_VERIFY(server.log().contains("not reloaded"));
        QCOMPARE(certificateAt(server.port()), renewed);
    }

    void aBrokerUrlIsReadAsTyped()
    {
        QCOMPARE(*parseBrokerUrl(" broker "), "nats://broker:4222");
        QCOMPARE(*parseBrokerUrl("TLS://ann:p@s/s#@[::1]:1/"), "tls://ann:p@s/s#@[::1]:1");
        QCOMPARE(*parseBrokerUrl("token@10.0.0.1:1"), "nats://token@10.0.0.1:1");
        for (const char *bad :
             {"", "http://a", "http://u@a", "nats://a:0", "nats://a,nats://u@b", "nats://u:p"})
            QVERIFY2(!parseBrokerUrl(bad), bad);
    }

    void clusterOptionsAreCheckedWithoutShowingAPassword()
    {
        const QString url = "nats://ann:hunter2@127.0.0.1:0";
        QVERIFY(refusesToStart({"--node", "1"}, 2, "nats and node need each other"));
        QVERIFY(refusesToStart({"--node", "256"}, 2, "between 1 and 255"));
        QVERIFY(refusesToStart({"--nats-cert", "a"}, 2, "nats-cert and nats-key need each other"));
        const QString file = m_folder.save("m.toml", "nats = [\n'nats://ann:hunter2=@a\n]");
        for (const QStringList &options :
             QList<QStringList>{{"--nats", url}, {"--listen", url}, {url}, {"--config", file}}) {
            ServerProcess server(options);
            server.waitForFinished();
            QCOMPARE(server.exitCode(), 2);
            QVERIFY2(!server.log().contains("hunter2"), qPrintable(server.log()));
        }
    }

    void onlyPlainListenersOffLoopbackAreWarnedOf()
    {
        ServerSettings settings;
        const QStringList safe{"tcp://127.0.0.2:1", "ws://[::1]:2", "tcp://localhost:3", "wss://0.0.0.0:4"};
        const QStringList all = safe + QStringList{"tcp://0.0.0.0:5", "ws://[::]:6"};
        QCOMPARE(exposureWarning(safe, settings), "");
        QVERIFY(exposureWarning(all, settings).contains("on tcp://0.0.0.0:5 and ws://[::]:6: "));
        settings.checkTicket = [](const QString &) { return Failure(); };
        QCOMPARE(exposureWarning(all, settings), "");
    }

    void descriptorsAreKeptForEveryPort()
    {
        Options plain;
        fitToDescriptors(plain, 1024);
        Options everything;
        everything.metricsPort = 0;
        everything.admin.listen = Endpoint();
        everything.server.listen.first().scheme = Scheme::Tls;
        const qint64 forAdminPort = everything.admin.descriptors() - plain.admin.descriptors();
        fitToDescriptors(everything, 1024);
        QCOMPARE(plain.server.limits.maxConnections() - everything.server.limits.maxConnections(),
                 16 + forAdminPort + everything.server.transport.maxHandshakes);
    }
};

QTEST_GUILESS_MAIN(OperatingTest)
#include "OperatingTest.moc"
