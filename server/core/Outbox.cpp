#include "Outbox.h"

#include "Link.h"

#include <QVarLengthArray>

namespace muster {
namespace {

constexpr qsizetype ChunkSize = 64 * 1024;
constexpr qsizetype MaxPieces = 64;

} // namespace

void Outbox::append(QByteArrayView bytes)
{
    if (bytes.isEmpty())
        return;
    if (m_chunks.isEmpty() || m_chunks.last().size() >= ChunkSize || !m_chunks.last().isDetached())
        m_chunks.emplaceBack();
    m_chunks.last().append(bytes);
    m_size += bytes.size();
}

void Outbox::share(const QByteArray &bytes)
{
    m_chunks.append(bytes);
    m_size += bytes.size();
}

Outbox::Written Outbox::writeTo(Link &link, QByteArrayView tail)
{
    if (m_chunks.size() >= MaxPieces)
        append(std::exchange(tail, {}));

    QVarLengthArray<QByteArrayView, MaxPieces> pieces;
    qsizetype offered = 0;
    for (qsizetype index = 0; index < qMin(m_chunks.size(), MaxPieces); ++index) {
        pieces.append(QByteArrayView(m_chunks.at(index)).sliced(index == 0 ? m_offset : 0));
        offered += pieces.last().size();
    }
    if (!tail.isEmpty())
        pieces.append(tail);
    if (pieces.isEmpty())
        return {};

    const qsizetype taken = link.write({pieces.constData(), std::size_t(pieces.size())});
    drop(qMin(taken, offered));
    append(tail.sliced(qMax(taken - offered, qsizetype(0))));
    return {taken, taken < offered + tail.size()};
}

void Outbox::drop(qsizetype bytes)
{
    if (bytes == 0)
        return;
    m_size -= bytes;
    m_offset += bytes;
    while (!m_chunks.isEmpty() && m_offset >= m_chunks.first().size())
        m_offset -= m_chunks.takeFirst().size();
    if (m_chunks.isEmpty())
        m_chunks = {};
}

} // namespace muster
