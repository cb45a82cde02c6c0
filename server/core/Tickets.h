#pragma once

#include "util/Result.h"

#include <functional>

namespace muster {

/// Whom a valid ticket names.
struct Identity {
    QString subject;             ///< Never empty.
    std::optional<QString> name; ///< Overrides the one in Hello, and must be as clean.
};

/// Runs on the server's thread. A failure's text is sent to the client and logged.
using TicketCheck = std::function<Result<Identity>(const QString &ticket)>;

} // namespace muster
