#include "wire/Utf8.h"

#include <array>
#include <bit>

namespace muster {
namespace {

bool isContinuation(char byte)
{
    return (byte & 0xC0) == 0x80;
}

} // namespace

bool isUtf8(std::string_view bytes)
{
    constexpr std::array<char32_t, 5> LowestOfLength{0, 0, 0x80, 0x800, 0x10000};
    for (std::size_t at = 0; at < bytes.size();) {
        const auto lead = static_cast<unsigned char>(bytes[at++]);
        const int length = std::countl_one(lead);
        if (length == 0)
            continue;
        if (length == 1 || length > 4)
            return false;
        char32_t code = lead & (0x7F >> length);
        for (int left = length - 1; left > 0; --left, ++at) {
            if (at == bytes.size() || !isContinuation(bytes[at]))
                return false;
            code = code << 6 | (bytes[at] & 0x3F);
        }
        if (code < LowestOfLength[length] || code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF))
            return false;
    }
    return true;
}

bool isCleanText(std::string_view text, Size maxBytes)
{
    const auto isControl = [before = 0](unsigned char byte) mutable {
        const bool isC1 = before == 0xC2 && byte < 0xA0; // U+0080 to U+009F
        before = byte;
        return byte < 0x20 || byte == 0x7F || isC1;
    };
    return std::ssize(text) <= maxBytes && std::none_of(text.begin(), text.end(), isControl);
}

std::string_view cutToBytes(std::string_view text, Size maxBytes)
{
    Size end = std::min(std::ssize(text), maxBytes);
    while (end > 0 && end < std::ssize(text) && isContinuation(text[end]))
        --end;
    return text.substr(0, end);
}

} // namespace muster
