#include "Inbound.h"

#include "wire/Codec.h"

namespace muster {
namespace {

/// For what piled up in the peer and the network while this end did not read.
constexpr Duration CatchUpTime = 1s;

} // namespace

void Inbound::feed(ByteView bytes)
{
    m_unskimmed = std::min<Size>(m_unskimmed, size()) + bytes.size();
    m_reader.feed(bytes);
    if (m_isWaiting)
        m_reader.keep();
}

void Inbound::startWaiting(Instant since)
{
    m_reader.keep();
    m_isWaiting = true;
    m_waitingSince = since;
    m_excusedUntil = Never;
}

void Inbound::stopWaiting(Instant now)
{
    if (std::exchange(m_isWaiting, false))
        m_excusedUntil = now + CatchUpTime;
}

quint64 Inbound::skimAcks()
{
    quint64 highest = 0;
    ByteView left = m_reader.unread().last(std::min<Size>(m_unskimmed, size()));
    while (left.size() >= wire::HeaderSize) {
        const wire::Frame frame = wire::frameAt(left.data());
        if (frame.bytes.size() < wire::HeaderSize || frame.bytes.size() > left.size())
            break;
        if (frame.type == wire::Ack::type)
            highest = std::max<quint64>(highest,
                                        wire::decode<wire::Ack>(frame.body()).value_or(wire::Ack()).received);
        left = left.sliced(frame.bytes.size());
    }
    m_unskimmed = left.size();
    return highest;
}

} // namespace muster
