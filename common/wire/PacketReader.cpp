#include "wire/PacketReader.h"

namespace muster::wire {

void PacketReader::feed(ByteView bytes)
{
    if (m_invalid)
        return;
    keep();
    if (m_held.empty()) {
        m_unread = bytes;
    } else {
        m_held.insert(m_held.end(), bytes.begin(), bytes.end());
        m_unread = ByteView(m_held).last(m_unread.size() + bytes.size());
    }
}

PacketReader::Result PacketReader::next(Frame &frame)
{
    if (m_invalid)
        return Result::InvalidPacket;
    if (m_unread.size() >= HeaderSize) {
        const Size size = readBigEndian<std::uint16_t>(m_unread.data());
        if (size < HeaderSize || size > m_maxPacketSize) {
            m_invalid = true;
            discard();
            return Result::InvalidPacket;
        }
        if (size <= m_unread.size()) {
            frame = frameAt(m_unread.data());
            m_unread = m_unread.sliced(size);
            return Result::PacketReady;
        }
    }
    keep();
    return Result::NeedMoreData;
}

void PacketReader::discard()
{
    m_unread = {};
    m_held = std::vector<char>();
}

// Held bytes move only once most of them are taken, so that none is copied again and again.
void PacketReader::keep()
{
    if (!m_held.empty() && 2 * m_unread.size() > std::ssize(m_held))
        return;
    m_held = std::vector(m_unread.begin(), m_unread.end());
    m_unread = m_held;
}

} // namespace muster::wire
