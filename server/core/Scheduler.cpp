#include "Scheduler.h"

namespace muster {
namespace {

constexpr quint64 WholeRoom = ~quint64(0);

} // namespace

bool Scheduler::decide(SessionId sender, const WorkAccount &own, const RoomLoad &load)
{
    const std::optional<LineId> calledFrom = std::exchange(m_calledFrom, {});
    const auto waitIn = [&](const LineId &line, Instant until) {
        wait(line, sender, until, line == calledFrom);
        return false;
    };
    const LineId seatLine{load.room, load.seat};
    const LineId roomLine{load.room, WholeRoom};
    const Instant limit = m_turn.startedAt + share();
    if (own.busyUntil() > limit)
        return waitIn({RoomId{}, quint64(sender)}, own.busyUntil());
    if (load.seatFreeAt > m_now)
        return waitIn(seatLine, load.seatFreeAt);
    if (load.busyUntil > limit)
        return waitIn(roomLine, load.busyUntil);

    if (load.room == RoomId{} || (calledFrom && calledFrom->first == load.room))
        return true;
    for (const LineId &line : {seatLine, roomLine}) {
        if (const auto found = m_lines.find(line); found != m_lines.end())
            return waitIn(line, found->second.dueAt);
    }
    return true;
}

void Scheduler::wait(const LineId &id, SessionId sender, Instant until, bool atFront)
{
    const auto [found, isNew] = m_lines.try_emplace(id);
    Line &line = found->second;
    atFront ? line.senders.push_front(sender) : line.senders.push_back(sender);
    if (isNew || until > line.dueAt) {
        m_due.remove(id, std::exchange(line.dueAt, until));
        m_due.add(id, until);
    }
}

void Scheduler::serveLines(const std::function<void(SessionId)> &serve)
{
    // Where writes make the turns long, a fixed slice would leave too little time for the work itself.
    const Duration lastTurn = m_now - std::min(m_cutShortAt, m_now);
    const Duration slice = std::clamp<Duration>(lastTurn / 2, 2ms, 50ms);

    m_turn = {m_now};
    m_isServingLines = true;
    while (nextDue() <= m_now && m_turn.spent < slice) {
        const auto line = m_lines.find(m_due.first());
        m_calledFrom = line->first;
        const SessionId sender = line->second.senders.front();
        line->second.senders.pop_front();
        if (line->second.senders.empty()) {
            m_due.remove(line->first, line->second.dueAt);
            m_lines.erase(line);
        }
        m_turn.spent += cost::Packet;
        serve(sender);
    }
    m_calledFrom.reset();
    m_isServingLines = false;
    m_cutShortAt = nextDue() <= m_now ? m_now : Never;
}

} // namespace muster
