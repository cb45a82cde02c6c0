#pragma once

#include "TransportSettings.h"

namespace muster {

/// The HTTP request that opens a WebSocket, or asks for the server's health.
class UpgradeRequest
{
public:
    /// Borrows `head`, which ends before the empty line.
    explicit UpgradeRequest(QByteArrayView head);

    QByteArrayView method() const { return m_method; }
    QByteArrayView path() const { return m_path; } ///< Without the query.
    bool asksForWebSocket() const { return lists("upgrade", "websocket"); }

    /// The 101 response, unless the request breaks a rule of RFC 6455.
    std::optional<QByteArray> acceptance() const;

    QString origin() const { return QString::fromLatin1(header("origin")); }

    /// Only browsers are bound to name an origin, so a request without one is allowed.
    bool comesFrom(const QStringList &allowedOrigins) const;

    /// The last address in X-Forwarded-For that is no trusted proxy; `peer` itself unless that is one.
    Result<RemoteKey> player(const RemoteKey &peer, const TransportSettings &settings) const;

private:
    /// Repeated headers are joined with commas.
    QByteArray header(QByteArrayView name) const;
    QByteArrayList items(QByteArrayView name) const;
    bool lists(QByteArrayView name, QByteArrayView item) const;

    QByteArrayView m_method;
    QByteArrayView m_path;
    QByteArrayView m_version;
    QList<std::pair<QByteArrayView, QByteArrayView>> m_headers;
};

} // namespace muster
