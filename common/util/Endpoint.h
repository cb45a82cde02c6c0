#pragma once

#include "util/Result.h"

namespace muster {

/// Where a server listens or a client connects.
struct Endpoint {
    static constexpr quint16 DefaultPort = 7777;

    QString host = QStringLiteral("127.0.0.1"); ///< A name or an address, without brackets.
    quint16 port = DefaultPort;

    /// Reads an address as people type it: spaces around, `host`, `host:port`, `:port`, a port alone, `::1`,
    /// `[::1]:7777` or a `tcp://` URL.
    static Result<Endpoint> parse(const QString &typed);

    QString hostAndPort() const; ///< `[::1]:7777`
    QString url() const;         ///< `tcp://[::1]:7777`

    bool operator==(const Endpoint &) const = default;
};

} // namespace muster
