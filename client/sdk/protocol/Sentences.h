#pragma once

#include "wire/ConnectionPackets.h"

#include <muster/Values.h>

namespace muster::sdk {

/// What a Goodbye from the server means, with the server's own words if it gave any.
QString explain(const wire::Goodbye &goodbye);

/// `code` matters only for Cause::Refused.
RequestError requestError(quint64 id, wire::PacketType request, RequestError::Cause cause,
                          ErrorCode code = {});

} // namespace muster::sdk
