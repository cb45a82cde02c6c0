#include "wire/PacketReader.h"

#include <QtEndian>

namespace muster::wire {

void PacketReader::feed(QByteArrayView bytes)
{
    if (m_invalid)
        return;
    keep();
    const qsizetype unread = m_unread.size() + bytes.size();
    m_unread = m_held.isEmpty() ? bytes : QByteArrayView(m_held.append(bytes)).last(unread);
}

PacketReader::Result PacketReader::next(Frame &frame)
{
    if (m_invalid)
        return Result::InvalidPacket;
    if (m_unread.size() >= HeaderSize) {
        const qsizetype size = qFromBigEndian<quint16>(m_unread.data());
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
    m_held.clear();
}

// Held bytes move only once most of them are taken, so that none is copied again and again.
void PacketReader::keep()
{
    if (!m_held.isEmpty() && 2 * m_unread.size() > m_held.size())
        return;
    m_held = m_unread.isEmpty() ? QByteArray() : m_unread.toByteArray();
    m_unread = m_held;
}

} // namespace muster::wire
