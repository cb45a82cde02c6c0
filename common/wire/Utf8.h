#pragma once

#include "wire/Bytes.h"

namespace muster {

/// Whether `bytes` are well-formed: no overlong form, no surrogate and nothing above U+10FFFF.
bool isUtf8(std::string_view bytes);

/// Whether well-formed `text` has at most `maxBytes` and no control character (Unicode Cc).
bool isCleanText(std::string_view text, Size maxBytes);

/// As many whole characters from the start of well-formed `text` as fit in `maxBytes`.
std::string_view cutToBytes(std::string_view text, Size maxBytes);

} // namespace muster
