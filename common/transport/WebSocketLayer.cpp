#include "transport/WebSocketLayer.h"

#include "wire/Utf8.h"

#include <bit>
#include <cstring>

namespace muster {
namespace {

constexpr int Final = 0x80;
constexpr int Reserved = 0x70;
constexpr int Masked = 0x80;
constexpr int MaxShortSize = 125;

/// Masks protect proxies from what a page sends. A program that writes its own frames gains nothing by
/// chance.
constexpr std::uint32_t ClientMask = 0x6D757374;

/// `to` may lie before `from` in the same buffer.
void applyMask(std::uint32_t mask, const char *from, char *to, Size size)
{
    std::array<char, 8> key{};
    writeBigEndian(std::uint64_t(mask) << 32 | mask, key.data(), key.size());
    Size at = 0;
    for (std::uint64_t word = 0; at + 8 <= size; at += 8) {
        std::memcpy(&word, from + at, sizeof word);
        word ^= std::bit_cast<std::uint64_t>(key);
        std::memcpy(to + at, &word, sizeof word);
    }
    for (; at < size; ++at)
        to[at] = char(from[at] ^ key[at % 8]);
}

void maskEnd(std::string &output, Size size)
{
    char *content = output.data() + output.size() - size;
    applyMask(ClientMask, content, content, size);
}

bool isValidClose(std::string_view content)
{
    if (content.size() < 2)
        return content.empty();
    const auto code = readBigEndian<std::uint16_t>(content.data());
    const bool known =
        (code >= 1000 && code <= 1003) || (code >= 1007 && code <= 1014) || (code >= 3000 && code <= 4999);
    return known && isUtf8(content.substr(2));
}

} // namespace

std::span<char> WebSocketLayer::open(std::span<char> input, std::string &output)
{
    char *gathered = input.data();
    for (std::span<char> left = input; !left.empty() && !m_hasEnded;) {
        if (!m_inFrame) {
            m_header[m_headerHeld++] = left.front();
            left = left.subspan(1);
            if (m_headerHeld >= 2 && m_headerHeld == headerSize())
                beginFrame(output);
        } else {
            const auto size = Size(std::min<std::uint64_t>(m_left, left.size()));
            unmask(left.data(), gathered, size);
            if (isControl())
                m_control.append(gathered, size);
            else
                gathered += size;
            left = left.subspan(size);
        }
        if (m_inFrame && m_left == 0)
            endFrame(output);
    }
    return {input.data(), gathered};
}

int WebSocketLayer::headerSize() const
{
    const int shortSize = m_header[1] & ~Masked & 0xFF;
    return 2 + (shortSize == 127 ? 8 : shortSize == 126 ? 2 : 0) + (m_header[1] & Masked ? 4 : 0);
}

void WebSocketLayer::beginFrame(std::string &output)
{
    const bool isFinal = m_header[0] & Final;
    const bool isMasked = m_header[1] & Masked;
    const int sizeWidth = headerSize() - 2 - (isMasked ? 4 : 0);
    m_left = sizeWidth > 0 ? readBigEndian<std::uint64_t>(&m_header[2], sizeWidth) : m_header[1] & 0x7F;
    m_mask = isMasked ? readBigEndian<std::uint32_t>(&m_header[2 + sizeWidth]) : 0;
    m_headerHeld = 0;

    const bool fits = isControl()
                          ? opcode() <= Opcode::Pong && isFinal && m_left <= MaxShortSize
                          : opcode() <= Opcode::Binary && m_inMessage == (opcode() == Opcode::Continuation);
    if (!fits || m_header[0] & Reserved || isMasked != (m_role == Role::Server) || m_left >> 63)
        return end(CloseCode::ProtocolError, "A frame is not valid", output);
    if (opcode() == Opcode::Text)
        return end(CloseCode::NotBinary, "Only binary messages are taken", output);
    m_inFrame = true;
    if (!isControl())
        m_inMessage = !isFinal;
}

void WebSocketLayer::endFrame(std::string &output)
{
    m_inFrame = false;
    if (opcode() == Opcode::Ping && !m_hasClosed)
        appendControl(Opcode::Pong, m_control, output);
    else if (opcode() == Opcode::Close)
        end(isValidClose(m_control) ? CloseCode::Normal : CloseCode::ProtocolError, {}, output);
    m_control.clear();
}

void WebSocketLayer::unmask(const char *from, char *to, Size size)
{
    applyMask(m_mask, from, to, size);
    m_mask = std::rotl(m_mask, int(size % 4) * 8);
    m_left -= size;
}

void WebSocketLayer::seal(std::span<const ByteView> pieces, std::string &output) const
{
    Size left = 0;
    for (const ByteView piece : pieces)
        left += piece.size();
    auto next = pieces.begin();
    for (ByteView piece; left > 0 && !m_hasClosed;) {
        const Size size = std::min(left, MessageSize);
        appendHeader(Opcode::Binary, size, output);
        for (Size missing = size; missing > 0;) {
            if (piece.empty())
                piece = *next++;
            const Size taken = std::min(missing, piece.size());
            output.append(piece.data(), taken);
            piece = piece.sliced(taken);
            missing -= taken;
        }
        if (m_role == Role::Client)
            maskEnd(output, size);
        left -= size;
    }
}

void WebSocketLayer::close(CloseCode code, std::string_view reason, std::string &output)
{
    if (m_hasClosed)
        return;
    std::string content(2, '\0');
    writeBigEndian(std::uint16_t(code), content.data(), 2);
    appendControl(Opcode::Close, content.append(reason), output);
    m_hasClosed = true;
}

void WebSocketLayer::end(CloseCode code, std::string_view reason, std::string &output)
{
    close(code, reason, output);
    m_hasEnded = true;
}

void WebSocketLayer::appendHeader(Opcode opcode, Size size, std::string &output) const
{
    static_assert(MessageSize <= 0xFFFF);
    const bool isShort = size <= MaxShortSize;
    const bool isMasked = m_role == Role::Client;
    std::array<char, 8> header{char(Final | int(opcode)),
                               char((isMasked ? Masked : 0) | (isShort ? size : 126))};
    const int maskAt = isShort ? 2 : 4;
    writeBigEndian(size, &header[2], 2);
    writeBigEndian(ClientMask, &header[maskAt], 4);
    output.append(header.data(), maskAt + (isMasked ? 4 : 0));
}

void WebSocketLayer::appendControl(Opcode opcode, std::string_view content, std::string &output) const
{
    appendHeader(opcode, std::ssize(content), output);
    output += content;
    if (m_role == Role::Client)
        maskEnd(output, std::ssize(content));
}

} // namespace muster
