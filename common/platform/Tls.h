#pragma once

#include "text/Result.h"

#include <QSslConfiguration>
#include <QSslError>

/// The TLS settings of every listener and client: version 1.2 or newer. Files are PEM, as any system saves
/// it.
namespace muster::tls {

/// `certificateFile` holds the server's certificate, then any intermediates; `keyFile`, which may be the same
/// file, its RSA or EC key. Only a pair that can serve is returned. Clients are asked for no certificate.
Result<QSslConfiguration> serverConfiguration(const QString &certificateFile, const QString &keyFile);

/// Verifies the server's certificate and name: against the authorities in `caFile` alone or, without one,
/// against the system's.
Result<QSslConfiguration> clientConfiguration(const QString &caFile = {});

/// Why a client refused the certificate of `host`, from the list in QSslSocket::sslErrors().
QString explain(const QList<QSslError> &errors, const QString &host);

/// All that `socket`, of any kind, has yet to write. bytesToWrite() leaves out what is already encrypted.
qint64 unsentBytes(const QAbstractSocket &socket);

} // namespace muster::tls
