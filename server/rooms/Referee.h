#pragma once

#include "RoomContext.h"
#include "wire/RoomRequests.h"

namespace muster {

class Room;

/// Runs a game's RoomLogic for one room: one hook at a time, its ticks, and none after an exception.
class Referee
{
public:
    Referee(RoomContext &context, Room &room) : m_context(context), m_room(room) {}
    ~Referee() { scheduleTick(Never); }
    Q_DISABLE_COPY_MOVE(Referee)

    void open(const LogicFactory &makeLogic);

    void memberJoined(const MemberInfo &member);
    void memberLeft(const MemberInfo &member, CloseReason reason);
    void awayChanged(const MemberInfo &member);
    void matchStarted();
    void matchEnded();
    Refusal messageReceived(SessionId from, const wire::Send &request);

    /// For when the room's entry in RoomContext::ticks is due.
    void tick();

    bool allowsMatchStart();
    bool allowsInterruption();
    bool allows(const wire::SetProperty &request);

    /// If so, the room must end.
    bool hasFailed() const { return m_failed; }

    // For the logic.
    Room &room() const { return m_room; }
    void setTickInterval(std::chrono::milliseconds interval);

private:
    void guard(const auto &job);
    void call(const auto &hook);
    bool ask(const auto &question);
    void fail(const QString &cause);
    void scheduleTick(Instant at);

    RoomContext &m_context;
    Room &m_room;
    std::unique_ptr<RoomLogic> m_logic;
    Duration m_tickInterval{};
    Instant m_nextTick = Never;
    bool m_owesMatchEnded = false;
    bool m_failed = false;
};

} // namespace muster
