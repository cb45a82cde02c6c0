#include "wire/ReplayLog.h"

#include "wire/Fields.h"

#include <algorithm>
#include <utility>

namespace muster::wire {

QByteArrayView ReplayLog::runFrom(qint64 offset) const
{
    const Block &block = offset >= m_open.start ? m_open
                         : offset < m_full.front().end()
                             ? m_full.front()
                             : *std::ranges::upper_bound(m_full, offset, {}, &Block::end);
    return {block.bytes.data() + (offset - block.start), block.end() - offset};
}

QByteArrayView ReplayLog::markSent(qint64 bytes)
{
    const qint64 target = m_sent.offset + bytes;
    if (target == m_end.offset)
        markSentUpTo(m_end);
    while (m_sent.offset < target)
        markNextSent();
    return m_sent.offset > target ? runFrom(target).first(m_sent.offset - target) : QByteArrayView();
}

bool ReplayLog::acknowledge(quint64 count, Scrap *scrap)
{
    if (count > m_everSent)
        return false;
    dropUpTo(count, scrap);
    return true;
}

void ReplayLog::resumeFrom(quint64 count, Scrap *scrap)
{
    Q_ASSERT(canResumeFrom(count));
    dropUpTo(count, scrap);
    m_sent = m_acknowledged;
}

void ReplayLog::scrapAll(Scrap &scrap)
{
    dropUpTo(m_end.count, &scrap);
    *this = {};
}

void ReplayLog::startBlock()
{
    m_open.endCount = m_end.count;
    m_full.push_back(std::exchange(m_open, {.start = m_end.offset}));
    m_open.bytes.reserve(BlockSize);
}

QByteArrayView ReplayLog::packetAt(Position position) const
{
    return frameAt(runFrom(position.offset).data()).bytes;
}

ReplayLog::Position ReplayLog::after(Position position) const
{
    return {position.count + 1, position.offset + packetAt(position).size()};
}

void ReplayLog::dropUpTo(quint64 count, Scrap *scrap)
{
    auto block = m_full.begin();
    for (; block != m_full.end() && block->endCount <= count; ++block) {
        m_acknowledged = {block->endCount, block->end()};
        if (scrap)
            scrap->push_back(std::move(block->bytes));
    }
    m_full.erase(m_full.begin(), block);

    // Most counts cover all that was sent, which spares a walk through memory that has gone cold.
    if (count >= m_sent.count && m_sent.count > m_acknowledged.count)
        m_acknowledged = m_sent;
    while (m_acknowledged.count < count)
        m_acknowledged = after(m_acknowledged);
    if (m_sent.count < m_acknowledged.count)
        m_sent = m_acknowledged;
    trimOpenBlock();
}

void ReplayLog::trimOpenBlock()
{
    // Moving the rest only once it is the smaller half keeps the cost for each byte constant.
    const qint64 dropped = m_acknowledged.offset - m_open.start;
    if (dropped < unacknowledgedBytes())
        return;
    m_open.bytes.erase(m_open.bytes.begin(), m_open.bytes.begin() + dropped);
    m_open.start += dropped;

    // A busy session keeps its block; an idle one keeps nothing.
    if (m_open.bytes.empty()) {
        m_open.bytes.shrink_to_fit();
        m_full.shrink_to_fit();
    }
}

} // namespace muster::wire
