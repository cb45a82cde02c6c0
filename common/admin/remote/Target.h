#pragma once

#include "text/Endpoint.h"
#include "wire/Time.h"

namespace muster::remote {

/// The server to attach to.
struct Target {
    quint16 port = Endpoint::DefaultPort; ///< The first game port of a server on this machine.
    std::optional<Endpoint> url;          ///< From parseAdminUrl(), in place of `port`.
    QByteArray token;
    QString caFile;         ///< For tls://, in place of the system's authorities.
    Duration timeout = 10s; ///< How long the server may stay silent.

    /// `port 7777` or the URL.
    QString name() const;
};

/// An address that a token may travel to: tls://, or tcp:// on loopback.
Result<Endpoint> parseAdminUrl(const QString &typed);

/// The one line in a token file, however an editor or shell has saved it.
Result<QByteArray> readToken(const QString &path);

} // namespace muster::remote
