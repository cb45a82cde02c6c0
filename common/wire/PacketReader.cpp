#include "wire/PacketReader.h"

#include <QtEndian>

namespace muster::wire {

void PacketReader::feed(QByteArrayView bytes)
{
    if (m_invalid)
        return;
    keepUnread();
    m_unread = m_held.isEmpty() ? bytes : QByteArrayView(m_held.append(bytes));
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
    keepUnread();
    return Result::NeedMoreData;
}

void PacketReader::discard()
{
    m_unread = {};
    m_held.clear();
}

// Copies only after a packet was cut or bytes were borrowed, so a trickle is not copied again and again.
void PacketReader::keepUnread()
{
    if (m_unread.size() == m_held.size())
        return;
    m_held = m_unread.isEmpty() ? QByteArray() : m_unread.toByteArray();
    m_unread = m_held;
}

} // namespace muster::wire
