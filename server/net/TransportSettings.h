#pragma once

#include "AddressRange.h"
#include "text/Endpoint.h"
#include "wire/Time.h"

#include <QStringList>

namespace muster {

/// What listeners need to know beyond their addresses.
struct TransportSettings {
    QString certificateFile;
    QString keyFile;
    QStringList allowedOrigins; ///< From parseOrigin(). With none, only pages on localhost may connect.
    QList<AddressRange> trustedProxies;
    bool proxyProtocol = false; ///< Their connections start with a PROXY header.

    /// Handshakes under way or waiting. Each holds a descriptor that the core does not count.
    qint64 maxHandshakes = 8192;
    Duration handshakeTimeout = 5s;

    bool trusts(const RemoteKey &peer) const;
    bool needsHandshake(const Endpoint &listener) const
    {
        return listener.scheme != Scheme::Tcp || proxyProtocol;
    }
};

/// A web origin in the form that browsers send, such as `https://game.example` or `app://.`; or `*`, or
/// `null`.
Result<QString> parseOrigin(const QString &typed);

} // namespace muster
