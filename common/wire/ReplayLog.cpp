#include "wire/ReplayLog.h"

#include "wire/Fields.h"

#include <cassert>
#include <utility>

namespace muster::wire {

void ReplayLog::restartAfter(std::uint64_t count)
{
    *this = {};
    m_end.count = m_acknowledged.count = m_sent.count = m_everSent = count;
}

void ReplayLog::appendStored(ByteView packets)
{
    forEachFrame(packets, [this](const Frame &frame) { append(frame.bytes); });
    m_everSent = m_end.count;
}

ByteView ReplayLog::runFrom(std::int64_t offset) const
{
    const auto endsBefore = [offset](const Block &block) { return block.end() <= offset; };
    const Block &block = offset >= m_open.start ? m_open
                         : offset < m_full.front().end()
                             ? m_full.front()
                             : *std::partition_point(m_full.begin(), m_full.end(), endsBefore);
    return {block.bytes.data() + (offset - block.start), block.end() - offset};
}

ByteView ReplayLog::markSent(std::int64_t bytes)
{
    const std::int64_t target = m_sent.offset + bytes;
    if (target == m_end.offset)
        markSentUpTo(m_end);
    while (m_sent.offset < target)
        markNextSent();
    return m_sent.offset > target ? runFrom(target).first(m_sent.offset - target) : ByteView();
}

bool ReplayLog::acknowledge(std::uint64_t count, Scrap *scrap)
{
    if (count > m_everSent)
        return false;
    dropUpTo(count, scrap);
    return true;
}

void ReplayLog::resumeFrom(std::uint64_t count, Scrap *scrap)
{
    assert(canResumeFrom(count));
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

ByteView ReplayLog::packetAt(Position position) const
{
    return frameAt(runFrom(position.offset).data()).bytes;
}

ReplayLog::Position ReplayLog::after(Position position) const
{
    return {position.count + 1, position.offset + packetAt(position).size()};
}

void ReplayLog::dropUpTo(std::uint64_t count, Scrap *scrap)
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
    const std::int64_t dropped = m_acknowledged.offset - m_open.start;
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
