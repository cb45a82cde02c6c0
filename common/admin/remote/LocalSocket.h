#pragma once

#include "text/Result.h"

#include <memory>

class QLocalServer;
class QLocalSocket;

// How a server's local admin socket is named, found and guarded. Each system has its own source file.

namespace muster::remote {

/// Opens the local socket of the server whose first game port is `port`.
std::optional<Failure> listenLocally(QLocalServer &server, quint16 port);

/// Whether the other end of an accepted socket runs as this user or as root.
bool mayAttach(const QLocalSocket &accepted);

/// Connects to this user's server on `port`, or for root to any user's, without waiting.
Result<std::unique_ptr<QLocalSocket>> connectLocally(quint16 port);

} // namespace muster::remote
