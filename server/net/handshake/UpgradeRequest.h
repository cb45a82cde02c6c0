#pragma once

#include "TransportSettings.h"

namespace muster {

/// What Muster asks of a WebSocket's HTTP request. Qt checks the rest.
class UpgradeRequest
{
public:
    explicit UpgradeRequest(const QByteArray &head);

    bool asksForWebSocket() const;
    QString origin() const { return header("origin"); }

    /// Only browsers are bound to name an origin, so a request without one is allowed.
    bool comesFrom(const QStringList &allowedOrigins) const;

    /// The last address in X-Forwarded-For that is no trusted proxy; `peer` itself unless that is one.
    Result<RemoteKey> player(const RemoteKey &peer, const QList<AddressRange> &trustedProxies) const;

private:
    /// Repeated headers are joined with commas.
    QString header(const QByteArray &name) const;

    QByteArrayList m_lines;
};

} // namespace muster
