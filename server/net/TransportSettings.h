#pragma once

namespace muster {

/// What listeners need to know beyond their addresses.
struct TransportSettings {
};

} // namespace muster
