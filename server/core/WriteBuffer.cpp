#include "WriteBuffer.h"

#include "Link.h"

#include <QVarLengthArray>

namespace muster {
namespace {

constexpr qsizetype ChunkSize = 16 * 1024;

/// The pieces of one write.
struct Offer {
    /// False once it is full.
    bool add(ByteView piece)
    {
        pieces.append(piece.first(std::min<Size>(piece.size(), limit - bytes)));
        bytes += pieces.last().size();
        return bytes < limit && pieces.size() < Link::MaxPieces;
    }

    bool addLogUpTo(qint64 end)
    {
        while (logOffset < end) {
            const ByteView run = log.runFrom(logOffset);
            const qsizetype size = std::min<Size>(run.size(), end - logOffset);
            logOffset += size;
            if (!add(run.first(size)))
                return false;
        }
        return true;
    }

    const wire::ReplayLog &log;
    qsizetype limit;
    qint64 logOffset = log.sentOffset();
    qsizetype bytes = 0;
    QVarLengthArray<ByteView, 8> pieces{};
};

} // namespace

/// A small packet between two counted ones costs more to hold than its bytes.
qsizetype WriteBuffer::Chunk::ownBytes() const
{
    constexpr qsizetype Overhead = 80;
    return (isShared ? 0 : bytes.size()) + (after > 0 ? Overhead : 0);
}

void WriteBuffer::append(ByteView packet, qint64 after)
{
    const Chunk *last = isEmpty() ? nullptr : &m_chunks.constLast();
    if (!last || last->after < after || last->isShared || last->bytes.size() >= ChunkSize)
        m_ownBytes += m_chunks.emplaceBack(Chunk{.after = after}).ownBytes();
    m_chunks.last().bytes.append(packet);
    m_ownBytes += packet.size();
}

void WriteBuffer::share(const QByteArray &packets, qint64 after)
{
    m_ownBytes += m_chunks.emplaceBack(Chunk{packets, after, true}).ownBytes();
}

void WriteBuffer::dropAfter(qint64 offset)
{
    const qsizetype begun = m_written > 0 ? 1 : 0;
    while (m_chunks.size() > begun && m_chunks.constLast().after > offset)
        m_ownBytes -= m_chunks.takeLast().ownBytes();
    for (Chunk &chunk : m_chunks) {
        m_ownBytes -= chunk.ownBytes();
        chunk.after = 0;
        m_ownBytes += chunk.ownBytes();
    }
}

WriteBuffer::Written WriteBuffer::writeTo(Link &link, wire::ReplayLog &log, qsizetype limit)
{
    Offer offer{log, limit};
    qsizetype skip = m_written;
    const auto add = [&](const Chunk &chunk) {
        return offer.addLogUpTo(chunk.after)
               && offer.add(ByteView(chunk.bytes).sliced(std::exchange(skip, 0)));
    };
    if (std::all_of(m_chunks.cbegin(), m_chunks.cend(), add))
        offer.addLogUpTo(log.endOffset());
    if (offer.bytes == 0)
        return {};

    const qsizetype taken = link.write({offer.pieces.constData(), std::size_t(offer.pieces.size())});
    consume(log, taken);
    return {taken, taken < offer.bytes};
}

void WriteBuffer::consume(wire::ReplayLog &log, qsizetype bytes)
{
    while (bytes > 0) {
        const qint64 fromLog = (isEmpty() ? log.endOffset() : m_chunks.constFirst().after) - log.sentOffset();
        const qsizetype size =
            qMin(bytes, fromLog > 0 ? fromLog : m_chunks.constFirst().bytes.size() - m_written);
        bytes -= size;
        if (fromLog > 0) {
            // An Ack can drop a packet that has begun to leave, so its end waits here.
            if (const ByteView rest = log.markSent(size); !rest.empty())
                m_ownBytes += m_chunks.emplaceFront(Chunk{QByteArray(rest.data(), rest.size())}).ownBytes();
        } else if ((m_written += size) == m_chunks.constFirst().bytes.size()) {
            m_ownBytes -= m_chunks.takeFirst().ownBytes();
            m_written = 0;
        }
    }
    if (isEmpty())
        m_chunks = {};
}

} // namespace muster
