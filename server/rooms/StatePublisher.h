#pragma once

#include "RoomBudget.h"
#include "RoomRecord.h"

namespace muster {

/// Sends a room's shared state to its members: the whole to each who is owed it, then merged changes.
class StatePublisher
{
public:
    StatePublisher(RoomContext &context, RoomRecord &room, RoomBudget &budget)
        : m_context(context), m_room(room), m_budget(budget)
    {
    }

    void owe(SessionId member) { m_owed.insert(member); }
    void forget(SessionId member) { m_owed.erase(member); }

    /// Never while there is nothing to send.
    Instant dueAt() const;
    void publish();

private:
    void sendWhole();
    void sendChanges(const std::vector<SessionId> &to);
    void send(wire::StateUpdate update, wire::PartFlags part, std::span<const SessionId> to);

    RoomContext &m_context;
    RoomRecord &m_room;
    RoomBudget &m_budget;
    std::set<SessionId> m_owed; ///< Everyone, until the room first has state.
    Instant m_nextWholeAt;
};

} // namespace muster
