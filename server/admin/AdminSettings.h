#pragma once

#include "util/Endpoint.h"
#include "util/Time.h"

namespace muster {

struct AdminTimeouts {
    std::chrono::milliseconds login = 5s; ///< From accepting, so with the TLS handshake.
    std::chrono::milliseconds idle = 60s; ///< For a client that neither asks nor reads.
};

struct AdminSettings {
    std::optional<Endpoint> listen; ///< From remote::parseAdminUrl(). The local socket is always on.
    QString tokenFile;              ///< Needed with `listen`.
    QString certificateFile;        ///< Needed with tls://, as is the key.
    QString keyFile;
    AdminTimeouts timeouts;

    /// The most descriptors that the admin server holds.
    qint64 descriptors() const;
};

} // namespace muster
