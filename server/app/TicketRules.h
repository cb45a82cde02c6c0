#pragma once

#include "Jwt.h"
#include "Tickets.h"

namespace muster::tickets {

/// Whom verified claims name, if they are in force at `now`, in seconds since 1970. The name is one
/// that a Hello could carry: control characters become a space, and the rest is cut to fit.
Result<Identity> identify(const QJsonObject &claims, qint64 now);

/// Admits the tickets that `key` verifies and that are in force by the system's clock.
TicketCheck checkWith(const Key &key);

} // namespace muster::tickets
