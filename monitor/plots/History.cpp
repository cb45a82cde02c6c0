#include "plots/History.h"

namespace muster::monitor {
namespace {

using admin::Status;
using admin::Totals;

constexpr qint64 IntervalMs = 1000;

Sample sampleBetween(const Status &before, const Status &after)
{
    const double seconds = double(after.uptimeMs - before.uptimeMs) / 1000;
    const auto rate = [&](qint64 Totals::*total) {
        return double(after.totals.*total - before.totals.*total) / seconds;
    };
    const qint64 turns = std::max<qint64>(after.loop.turns - before.loop.turns, 1);
    return {.sessions = double(after.sessions),
            .awaySessions = double(after.awaySessions),
            .packetsIn = rate(&Totals::packetsIn),
            .packetsOut = rate(&Totals::packetsOut),
            .bytesIn = rate(&Totals::bytesIn),
            .bytesOut = rate(&Totals::bytesOut),
            .meanTurnUs = double(after.loop.busyUs - before.loop.busyUs) / double(turns),
            .longestTurnUs = double(after.loop.longestUs)};
}

} // namespace

bool History::add(const Status &status)
{
    if (!m_previous)
        begin(status);
    const qint64 passedMs = status.uptimeMs - m_previous->uptimeMs;
    if (passedMs < IntervalMs)
        return false;

    Sample &sample = m_samples.emplace_back(sampleBetween(*m_previous, status));
    sample.atMs = m_nowMs += passedMs;
    sample.afterGap = std::exchange(m_afterGap, false);
    while (m_samples.first().atMs < m_nowMs - SpanMs)
        m_samples.removeFirst();
    m_previous = status;
    m_sincePrevious.start();
    return true;
}

void History::begin(const Status &status)
{
    if (m_sincePrevious.isValid())
        m_nowMs += m_sincePrevious.restart();
    m_previous = status;
    m_afterGap = true;
}

} // namespace muster::monitor
