#pragma once

#include "AddressRange.h"
#include "wire/Time.h"

#include <QStringList>

namespace muster {

/// What listeners need to know beyond their addresses.
struct TransportSettings {
    QString certificateFile;
    QString keyFile;
    QStringList allowedOrigins; ///< From parseOrigin(). With none, only pages on localhost may connect.
    QList<AddressRange> trustedProxies;

    /// TLS and WebSocket handshakes under way. Each holds a descriptor that the core does not count.
    qint64 maxHandshakes = 1024;
    Duration handshakeTimeout = 5s;
};

/// A web origin in the form that browsers send, such as `https://game.example`; or `*`, or `null`.
Result<QString> parseOrigin(const QString &typed);

} // namespace muster
