#pragma once

#include "RoomBudget.h"

#include <deque>
#include <map>

namespace muster {

/// Shares the server's loop out. A request is handled at once unless its connection, its room or its seat
/// has had its share. Then its sender waits in line for whichever that was, and those in a line take turns,
/// a request each.
///
/// A sender is named by its connection's id or, if that is on another node, by its session's.
class Scheduler
{
public:
    Scheduler(TurnWork &turn, const Instant &now) : m_turn(turn), m_now(now) {}

    /// If not, `sender` is in line, and must not ask again until serveLines() names it.
    bool admits(SessionId sender, const WorkAccount &own, const RoomLoad &load)
    {
        const Instant limit = m_turn.startedAt + share();
        const bool isFree = own.busyUntil() <= limit && load.busyUntil <= limit && load.seatFreeAt <= m_now;
        return (isFree && m_lines.empty()) || decide(sender, own, load);
    }

    /// Has serveLines() name a sender that waited for something else.
    void wake(SessionId sender) { wait({RoomId{}, quint64(sender)}, sender, m_now); }

    /// Calls `serve` for those whose turn has come, until this turn has done enough of that.
    void serveLines(const std::function<void(SessionId)> &serve);
    Instant nextDue() const { return m_due.next(); }

private:
    using LineId = std::pair<RoomId, quint64>; ///< A room and a seat or WholeRoom, or no room and a sender.

    struct Line {
        Instant dueAt;
        std::deque<SessionId> senders;
    };

    /// The most work in one turn for a connection or a room. It is less once the turn has done much.
    Duration share() const { return m_turn.spent < 4ms || m_isServingLines ? 1ms : 50us; }

    bool decide(SessionId sender, const WorkAccount &own, const RoomLoad &load);
    void wait(const LineId &id, SessionId sender, Instant until, bool atFront = false);

    TurnWork &m_turn;
    const Instant &m_now;
    std::map<LineId, Line> m_lines;
    Deadlines<LineId> m_due;
    std::optional<LineId> m_calledFrom; ///< The line that the next to ask has just left.
    bool m_isServingLines = false;
    Instant m_cutShortAt = Never; ///< When serveLines() last ran, if it left some that were due.
};

} // namespace muster
