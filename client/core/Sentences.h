#pragma once

#include "Events.h"
#include "wire/Time.h"

namespace muster::sdk {

/// What a Goodbye from the server means, with the server's own words if it gave any.
std::string explain(const wire::Goodbye &goodbye);

std::string explainSilence(const std::string &server, Duration silence);

/// `code` matters only for Cause::Refused.
FailedRequest failedRequest(std::uint64_t id, wire::PacketType request, Cause cause, ErrorCode code = {},
                            const std::string &explanation = {});

} // namespace muster::sdk
