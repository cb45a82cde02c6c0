#pragma once

#include "wire/Bytes.h"

#include <array>
#include <span>

namespace muster {

/// RFC 6455's frames around a byte stream, once the upgrade is over. Content is passed on as it comes, so a
/// frame of any size costs no memory. Each call appends to `output` what the peer must get.
class WebSocketLayer
{
public:
    enum class Role : std::uint8_t { Server, Client };
    enum class CloseCode : std::uint16_t {
        Normal = 1000,
        ProtocolError = 1002,
        NotBinary = 1003,
        Policy = 1008
    };

    /// A page gets nothing of a message until all of it has come, so a large one on a slow link is silence.
    static constexpr Size MessageSize = 8 * 1024;

    explicit WebSocketLayer(Role role) : m_role(role) {}

    /// Returns the content of binary frames, which it gathers within `input`.
    std::span<char> open(std::span<char> input, std::string &output);
    void seal(std::span<const ByteView> pieces, std::string &output) const;

    /// The last frame. Only the first call counts.
    void close(CloseCode code, std::string_view reason, std::string &output);

    /// The peer has closed, or broken a rule.
    bool hasEnded() const { return m_hasEnded; }

private:
    enum class Opcode : std::uint8_t { Continuation, Text, Binary, Close = 8, Ping, Pong };

    Opcode opcode() const { return Opcode(m_header[0] & 0x0F); }
    bool isControl() const { return opcode() >= Opcode::Close; }
    int headerSize() const;
    void beginFrame(std::string &output);
    void endFrame(std::string &output);
    void unmask(const char *from, char *to, Size size);
    void end(CloseCode code, std::string_view reason, std::string &output);
    void appendHeader(Opcode opcode, Size size, std::string &output) const;
    void appendControl(Opcode opcode, std::string_view content, std::string &output) const;

    std::string m_control;    ///< The content of the control frame that is arriving.
    std::uint64_t m_left = 0; ///< Of the frame's content.
    std::uint32_t m_mask = 0; ///< For the next four bytes, the first in its top bits.
    std::array<char, 14> m_header{};
    std::uint8_t m_headerHeld = 0;
    Role m_role;
    bool m_inFrame = false;
    bool m_inMessage = false;
    bool m_hasClosed = false;
    bool m_hasEnded = false;
};

} // namespace muster
