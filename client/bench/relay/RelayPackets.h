#pragma once

#include <cstdint>

namespace muster::relay {

/// The bare relay's packets, framed as Muster's are: u16 size, u16 type, body.
enum Type : std::uint16_t {
    Join = 0xF001, ///< The body names a room. Comes back to the sender.
    Echo,          ///< Comes back to the sender.
    Data,          ///< Goes to the others in the sender's room.
};

} // namespace muster::relay
