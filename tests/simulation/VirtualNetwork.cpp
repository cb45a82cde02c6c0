#include "VirtualNetwork.h"

namespace muster::simulation {

using namespace Qt::StringLiterals;

Pipe::Pipe(World &world)
    : m_world(world), m_latency(1us + world.upTo(world.oneOf<Duration>({1ms, 20ms, 100ms}))),
      m_window(world.oneOf({4 << 10, 64 << 10, 1 << 20}))
{
}

void Pipe::write(QByteArrayView bytes)
{
    if (m_closed)
        return;
    m_bytes += bytes;
    schedule(m_latency);
}

void Pipe::end()
{
    if (std::exchange(m_closed, true))
        return;
    m_endPending = true;
    schedule(m_latency);
}

void Pipe::sever(bool silently)
{
    m_bytes.truncate(m_world.between(0, int(m_bytes.size())));
    if (!silently)
        end();
    m_closed = true;
}

void Pipe::setFuse(qsizetype bytes, std::function<void()> cut)
{
    m_fuse = bytes;
    m_cut = std::move(cut);
}

void Pipe::schedule(Duration delay)
{
    if (!std::exchange(m_scheduled, true))
        m_world.at(m_world.now() + delay, [self = shared_from_this()] { self->deliver(); });
}

void Pipe::deliver()
{
    m_scheduled = false;
    if (reader.pauseEnd)
        stallUntil(*reader.pauseEnd);
    if (m_world.now() < m_stalledUntil)
        return schedule(m_stalledUntil - m_world.now());

    qsizetype size = m_world.oneIn(4) ? m_world.between(0, int(m_bytes.size())) : m_bytes.size();
    if (m_fuse > 0 && m_world.isStormy() && (m_fuse -= size) <= 0) {
        size += m_fuse;
        m_bytes.truncate(size);
        m_endPending = m_closed = true;
        m_cut();
    }
    const QByteArray arrived = m_bytes.first(size);
    m_bytes.remove(0, size);
    if (reader.receive && size > 0)
        reader.receive(arrived);
    if (drained)
        drained();
    if (!m_bytes.isEmpty())
        schedule(m_world.upTo(2ms));
    else if (std::exchange(m_endPending, false) && reader.ended)
        reader.ended();
}

void Cable::damage(World &world, Duration longest) const
{
    const Instant until = std::min(world.now() + world.upTo(longest), world.stormEnd);
    Pipe &either = world.oneIn(2) ? *up : *down;
    switch (world.between(0, 4)) {
    case 0:
        ++world.tally[u"cuts"_s];
        up->sever(false);
        down->sever(false);
        break;
    case 1:
        ++world.tally[u"half-open links"_s];
        up->sever(world.oneIn(2));
        down->sever(true);
        break;
    case 2:
        ++world.tally[u"half-open links"_s];
        either.sever(world.oneIn(2));
        break;
    case 3:
        up->stallUntil(until);
        down->stallUntil(until);
        [[fallthrough]];
    default:
        ++world.tally[u"stalls"_s];
        either.stallUntil(until);
    }
}

void Cable::mine(World &world) const
{
    const bool upward = world.oneIn(2);
    const int bytes = world.between(1, world.oneOf({100, 2000}));
    (upward ? up : down)->setFuse(bytes, [&world, other = std::weak_ptr(upward ? down : up)] {
        ++world.tally[u"cuts"_s];
        if (const auto pipe = other.lock())
            pipe->sever(world.oneIn(4));
    });
}

} // namespace muster::simulation
