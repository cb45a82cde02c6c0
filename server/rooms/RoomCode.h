#pragma once

#include <cstdint>
#include <string>

namespace muster {

/// Six characters without look-alikes, chosen by `randomBits`.
std::string makeRoomCode(std::uint64_t randomBits);

/// A code as typed, on any keyboard or pasted from a chat, in the form that makeRoomCode() gives.
std::string normalizedRoomCode(std::string_view utf8);

} // namespace muster
