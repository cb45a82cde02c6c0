#pragma once

#include "Encoded.h"
#include "wire/ConnectionPackets.h"
#include "wire/PacketReader.h"

namespace muster::test {

/// The packets that a test client has received and not yet looked at.
class Inbox
{
public:
    void feed(QByteArrayView bytes)
    {
        m_reader.feed(bytes);
        for (wire::Frame frame; m_reader.next(frame) == wire::PacketReader::Result::PacketReady;) {
            m_packets.append({frame.type, toQByteArray(frame.bytes)});
            m_counted = frame.type == wire::HelloAck::type ? 0 : m_counted + wire::isCounted(frame.type);
        }
    }

    template <typename Packet>
    bool has() const
    {
        return types().contains(Packet::type);
    }

    /// Removes the oldest packet of this type. A Rest in it stays valid for as long as the inbox.
    template <typename Packet>
    std::optional<Packet> take()
    {
        const qsizetype index = types().indexOf(Packet::type);
        if (index < 0)
            return std::nullopt;
        m_taken.append(m_packets.takeAt(index).second);
        return wire::decode<Packet>(QByteArrayView(m_taken.last()).sliced(wire::HeaderSize));
    }

    template <typename Packet>
    QList<Packet> takeAll()
    {
        QList<Packet> packets;
        for (const auto &[type, bytes] : std::exchange(m_packets, {})) {
            if (type != Packet::type) {
                m_packets.append({type, bytes});
            } else {
                m_taken.append(bytes);
                packets.append(wire::decode<Packet>(QByteArrayView(bytes).sliced(wire::HeaderSize)).value());
            }
        }
        return packets;
    }

    QList<wire::PacketType> types() const
    {
        QList<wire::PacketType> types;
        for (const auto &[type, bytes] : m_packets)
            types.append(type);
        return types;
    }

    void clear() { m_packets.clear(); }

    /// How many counted packets arrived after HelloAck. A RoomList may come before it.
    quint64 counted() const { return m_counted; }

private:
    wire::PacketReader m_reader;
    QList<std::pair<wire::PacketType, QByteArray>> m_packets;
    QByteArrayList m_taken;
    quint64 m_counted = 0;
};

template <typename... Packets>
QList<wire::PacketType> typesOf()
{
    return {Packets::type...};
}

} // namespace muster::test
