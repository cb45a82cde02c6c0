#pragma once

#include "wire/ConnectionPackets.h"
#include "wire/PacketReader.h"
#include "wire/Time.h"

namespace muster {

/// The packets that have come over one link. They are handled as they come, or wait here, in order.
class Inbound
{
public:
    /// With more than this waiting, the link is not read.
    static constexpr qsizetype MaxWaitingBytes = 256 * 1024;

    explicit Inbound(qsizetype maxPacket) : m_reader(maxPacket) {}

    /// Borrows `bytes` as PacketReader::feed() does, unless others are waiting.
    void feed(ByteView bytes);
    wire::PacketReader &reader() { return m_reader; }
    qsizetype size() const { return m_reader.bytesWaiting(); }

    /// What is in the reader waits. It may have been sent as early as `since`.
    void startWaiting(Instant since);
    void stopWaiting(Instant now);
    bool isWaiting() const { return m_isWaiting; }
    qsizetype waitingBytes() const { return m_isWaiting ? size() : 0; }

    /// The highest Ack among the waiting packets that no earlier call has seen, or 0.
    quint64 skimAcks();

    /// How early the packet being handled may have been sent, if it can have been kept waiting.
    Instant sentSince(Instant now) const { return now < m_excusedUntil ? m_waitingSince : now; }

    bool hasEnded = false; ///< The link is lost, and only what waits is left.

private:
    wire::PacketReader m_reader;
    qsizetype m_unskimmed = 0; ///< Counted from the end.
    Instant m_waitingSince;
    Instant m_excusedUntil;
    bool m_isWaiting = false;
};

} // namespace muster
