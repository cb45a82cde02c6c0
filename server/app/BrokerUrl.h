#pragma once

#include "text/Result.h"

namespace muster {

/// `nats://` or `tls://`, perhaps `user:password@` or `token@`, a host and perhaps a port. A failure repeats
/// none of it.
Result<QString> parseBrokerUrl(const QString &typed);

} // namespace muster
