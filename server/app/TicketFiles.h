#pragma once

#include "Settings.h"

namespace muster {

/// The check for the secret or public key that the options name. It is empty if they name neither.
Result<TicketCheck> loadTicketCheck(const Options &options);

} // namespace muster
