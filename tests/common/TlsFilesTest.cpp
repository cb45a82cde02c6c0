#include "Certificates.h"
#include "Suite.h"
#include "platform/Tls.h"

#include <QSslKey>
#include <QStringEncoder>

using namespace muster;
using namespace muster::test;

class TlsFilesTest : public QObject
{
    Q_OBJECT

    static Certificates &files() { return Certificates::shared(); }
    static QByteArray certificate() { return Certificates::read(files().server().certificateFile); }
    static QByteArray key() { return Certificates::read(files().server().keyFile); }

    static QByteArray keyWith(const QStringList &options)
    {
        return Certificates::openssl(QStringList{"pkey", "-in", files().server().keyFile} + options);
    }

    static QByteArray asOnWindows(QByteArray pem, QStringEncoder::Encoding encoding)
    {
        QStringEncoder encoder(encoding, QStringEncoder::Flag::WriteBom);
        return encoder(QString(pem.replace("\n", "\r\n")));
    }

    Certificates::Pair m_rsa;

private slots:
    void initTestCase()
    {
        if (!Certificates::areAvailable())
            QSKIP("Needs the openssl program");
        m_rsa = files().issue({.key = "rsa:2048"});
    }

    void pairsAsPeopleSaveThem_data()
    {
        QTest::addColumn<QByteArray>("certificatePem");
        QTest::addColumn<QByteArray>("keyPem");
        QTest::addColumn<int>("chainLength");
        const QByteArray rsa = Certificates::read(m_rsa.certificateFile);
        QTest::newRow("EC") << certificate() << key() << 1;
        QTest::newRow("EC, traditional")
            << certificate()
            << Certificates::openssl({"ecparam", "-name", "prime256v1"}) + keyWith({"-traditional"}) << 1;
        QTest::newRow("RSA") << rsa << Certificates::read(m_rsa.keyFile) << 1;
        QTest::newRow("RSA, traditional")
            << rsa << Certificates::openssl({"pkey", "-in", m_rsa.keyFile, "-traditional"}) << 1;
        QTest::newRow("chain") << certificate() + Certificates::read(files().caFile()) << key() << 2;
        QTest::newRow("one file") << key() + certificate() << certificate() + key() << 1;
        QTest::newRow("no last newline") << certificate().trimmed() << key().trimmed() << 1;
        QTest::newRow("Notepad") << asOnWindows(certificate(), QStringEncoder::Utf8)
                                 << asOnWindows(key(), QStringEncoder::Utf8) << 1;
        QTest::newRow("PowerShell") << asOnWindows(certificate(), QStringEncoder::Utf16LE)
                                    << asOnWindows(key(), QStringEncoder::Utf16LE) << 1;
    }

    void pairsAsPeopleSaveThem()
    {
        QFETCH(QByteArray, certificatePem);
        QFETCH(QByteArray, keyPem);
        const auto loaded = tls::serverConfiguration(files().save(certificatePem), files().save(keyPem));
        QVERIFY2(loaded, qPrintable(loaded.problem()));
        QTEST(int(loaded->localCertificateChain().size()), "chainLength");
    }

    void badPairsNameTheCause_data()
    {
        QTest::addColumn<QByteArray>("certificatePem");
        QTest::addColumn<QByteArray>("keyPem");
        QTest::addColumn<QString>("cause");
        const auto row = [](const char *name, const Certificates::Pair &pair) -> QTestData & {
            return QTest::newRow(name)
                   << Certificates::read(pair.certificateFile) << Certificates::read(pair.keyFile);
        };
        const QString ours = files().server().certificateFile;
        row("another key", {ours, files().issue({}).keyFile}) << "does not belong";
        row("another kind of key", {ours, m_rsa.keyFile}) << "does not belong";
        row("swapped", {files().server().keyFile, ours}) << "holds no certificate";
        row("no key", {ours, ours}) << "holds no private key";
        row("Ed25519", files().issue({.key = "ed25519"})) << "neither RSA nor EC";
        row("weak", files().issue({.key = "rsa:512"})) << "too small";
        QTest::newRow("authority first")
            << Certificates::read(files().caFile()) + certificate() << key() << "first certificate";
        QTest::newRow("encrypted") << certificate() << keyWith({"-aes128", "-passout", "pass:word"})
                                   << "encrypted";
        QTest::newRow("encrypted, traditional")
            << certificate() << keyWith({"-aes128", "-passout", "pass:word", "-traditional"}) << "encrypted";
        QTest::newRow("DER") << certificate() << keyWith({"-outform", "DER"}) << "PEM form";
        QTest::newRow("cut chain") << certificate() + certificate().first(200) << key() << "cut short";
        QTest::newRow("cut key") << certificate() << key().first(100) << "damaged";
    }

    void badPairsNameTheCause()
    {
        QFETCH(QByteArray, certificatePem);
        QFETCH(QByteArray, keyPem);
        QFETCH(QString, cause);
        const QString problem =
            tls::serverConfiguration(files().save(certificatePem), files().save(keyPem)).problem();
        QVERIFY2(problem.contains(cause) && problem.contains(".pem"), qPrintable(problem));
    }

    void anExpiredCertificateLoadsWithAWarning()
    {
        const Certificates::Pair pair = files().issue({.expired = true});
        QTest::ignoreMessage(QtWarningMsg, QRegularExpression("has expired"));
        QVERIFY(tls::serverConfiguration(pair.certificateFile, pair.keyFile));
    }

    void aPrivateAuthorityReplacesTheSystems()
    {
        QCOMPARE(tls::clientConfiguration(files().caFile())->caCertificates().size(), 1);
        QVERIFY(tls::clientConfiguration("absent.pem").problem().startsWith("Cannot read \"absent.pem\""));
    }
};

MUSTER_SUITE(TlsFilesTest, QCoreApplication)
#include "TlsFilesTest.moc"
