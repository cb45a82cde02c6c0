#include "platform/Tls.h"

#include "platform/Files.h"
#include "text/Text.h"

#include <QDateTime>
#include <QNetworkProxy>
#include <QSslKey>
#include <QSslSocket>

namespace muster::tls {
namespace {

using namespace Qt::StringLiterals;

constexpr qint64 MaxFileBytes = 4 << 20;

Result<QSslConfiguration> baseConfiguration()
{
    if (!QSslSocket::supportsSsl())
        return Failure{u"Qt finds no TLS library: install libssl3"_s};
    QSslConfiguration configuration = QSslConfiguration::defaultConfiguration();
    configuration.setProtocol(QSsl::TlsV1_2OrLater);
    return configuration;
}

/// Comments around the blocks may be in any encoding.
Result<QByteArray> readPem(const QString &path)
{
    const Result<QByteArray> bytes = platform::readSmallFile(path, MaxFileBytes);
    if (!bytes)
        return Failure{bytes.problem()};
    return platform::textIn(*bytes).value_or(QString::fromLatin1(*bytes)).toLatin1();
}

Result<QList<QSslCertificate>> readCertificates(const QString &path)
{
    const Result<QByteArray> pem = readPem(path);
    if (!pem)
        return Failure{pem.problem()};
    const qsizetype begun = pem->count("-----BEGIN CERTIFICATE-----");
    if (begun == 0)
        return Failure{u"%1 holds no certificate in PEM form (BEGIN CERTIFICATE)"_s.arg(inQuotes(path))};
    const QList<QSslCertificate> certificates = QSslCertificate::fromData(*pem);
    if (certificates.size() < begun) // Qt skips what it cannot read.
        return Failure{u"A certificate in %1 is damaged or cut short"_s.arg(inQuotes(path))};
    return certificates;
}

Result<QSslKey> readKey(const QString &path)
{
    const Result<QByteArray> pem = readPem(path);
    if (!pem)
        return Failure{pem.problem()};
    if (pem->contains("BEGIN ENCRYPTED") || pem->contains("Proc-Type: 4,ENCRYPTED"))
        return Failure{
            u"The key in %1 is encrypted: remove its passphrase with openssl pkey"_s.arg(inQuotes(path))};
    if (!pem->contains("PRIVATE KEY-----"))
        return Failure{u"%1 holds no private key in PEM form (BEGIN PRIVATE KEY)"_s.arg(inQuotes(path))};
    for (const QSsl::KeyAlgorithm algorithm : {QSsl::Rsa, QSsl::Ec}) {
        if (const QSslKey key(*pem, algorithm); !key.isNull())
            return key;
    }
    return Failure{u"The key in %1 is damaged, or neither RSA nor EC"_s.arg(inQuotes(path))};
}

/// What the TLS library has against `configuration`, if anything. Qt asks it only when a handshake begins, so
/// this begins one, on a socket that is connected to nothing.
QString objectionTo(const QSslConfiguration &configuration)
{
    QStringList objections;
    QSslSocket socket;
    socket.setProxy(QNetworkProxy::NoProxy);
    socket.bind(QHostAddress::LocalHost);
    socket.setSslConfiguration(configuration);
    QObject::connect(&socket, &QSslSocket::errorOccurred, [&] { objections.append(socket.errorString()); });
    socket.startServerEncryption();
    return objections.value(0);
}

std::optional<Failure> check(const QSslConfiguration &configuration, const QString &certificateFile,
                             const QString &keyFile)
{
    const QString objection = objectionTo(configuration);
    if (objection.contains(u"private key", Qt::CaseInsensitive)) {
        return Failure{u"The key in %1 does not belong to the first certificate in %2"_s.arg(
            inQuotes(keyFile), inQuotes(certificateFile))};
    }
    if (!objection.isEmpty())
        return Failure{u"Cannot use %1: %2"_s.arg(inQuotes(certificateFile), objection)};
    if (configuration.localCertificate().expiryDate() < QDateTime::currentDateTimeUtc())
        qWarning().noquote() << "The certificate in" << inQuotes(certificateFile) << "has expired";
    return {};
}

QString explain(const QSslError &error)
{
    switch (error.error()) {
    case QSslError::HostNameMismatch:
        return u"it is for another name"_s;
    case QSslError::CertificateExpired:
        return u"it has expired"_s;
    case QSslError::SelfSignedCertificate:
    case QSslError::SelfSignedCertificateInChain:
    case QSslError::UnableToGetLocalIssuerCertificate:
    case QSslError::UnableToVerifyFirstCertificate:
        return u"no trusted authority has signed it"_s;
    default:
        return error.errorString();
    }
}

} // namespace

Result<QSslConfiguration> serverConfiguration(const QString &certificateFile, const QString &keyFile)
{
    Result<QSslConfiguration> base = baseConfiguration();
    if (!base)
        return base;
    const Result<QList<QSslCertificate>> chain = readCertificates(certificateFile);
    const Result<QSslKey> key = readKey(keyFile);
    if (!chain || !key)
        return Failure{chain ? key.problem() : chain.problem()};

    QSslConfiguration &configuration = *base;
    configuration.setLocalCertificateChain(*chain);
    configuration.setPrivateKey(*key);
    configuration.setPeerVerifyMode(QSslSocket::VerifyNone);
    configuration.setCaCertificates({}); // Qt would copy the system's for each connection.
    // Each socket has a context of its own, so no ticket could ever be redeemed.
    configuration.setSslOption(QSsl::SslOptionDisableSessionTickets, true);
    if (const std::optional<Failure> failure = check(configuration, certificateFile, keyFile))
        return *failure;
    return base;
}

Result<QSslConfiguration> clientConfiguration(const QString &caFile)
{
    Result<QSslConfiguration> base = baseConfiguration();
    if (!base)
        return base;
    QSslConfiguration &configuration = *base;
    configuration.setPeerVerifyMode(QSslSocket::VerifyPeer);
    if (caFile.isEmpty())
        return base;
    const Result<QList<QSslCertificate>> authorities = readCertificates(caFile);
    if (!authorities)
        return Failure{authorities.problem()};
    configuration.setCaCertificates(*authorities);
    return base;
}

QString explain(const QList<QSslError> &errors, const QString &host)
{
    QStringList causes;
    for (const QSslError &error : errors)
        causes.append(explain(error));
    causes.removeDuplicates();
    return u"The certificate of %1 was refused: %2"_s.arg(host, causes.join(u"; "));
}

qint64 unsentBytes(const QAbstractSocket &socket)
{
    const auto *encrypted = qobject_cast<const QSslSocket *>(&socket);
    return socket.bytesToWrite() + (encrypted ? encrypted->encryptedBytesToWrite() : 0);
}

} // namespace muster::tls
