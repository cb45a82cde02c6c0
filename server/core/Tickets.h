#pragma once

#include "text/Result.h"

#include <functional>

namespace muster {

/// Whom a valid ticket names.
struct Identity {
    std::string subject;             ///< Never empty.
    std::optional<std::string> name; ///< Overrides the one in Hello, and must be as clean.
};

/// Runs on the server's thread. A failure's text is sent to the client and logged.
using TicketCheck = std::function<Result<Identity>(const std::string &ticket)>;

} // namespace muster
