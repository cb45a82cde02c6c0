#pragma once

#include "Member.h"
#include "RoomContext.h"

namespace muster {

class Room;

/// Runs a game's RoomLogic for one room: one hook at a time, its ticks, and none after an exception.
class LogicRunner
{
public:
    LogicRunner(RoomContext &context, Room &room) : m_context(context), m_room(room) {}
    ~LogicRunner() { stopTicks(); }
    Q_DISABLE_COPY_MOVE(LogicRunner)

    void open(const LogicFactory &makeLogic);

    void memberJoined(const MemberInfo &member);
    void memberLeft(const Member &leaver, const MemberInfo &asItWas, CloseReason reason);
    void awayChanged(const MemberInfo &member);
    void phaseChanged();
    Refusal messageReceived(SessionId from, const wire::Send &request);

    /// For when the room's entry in RoomContext::ticks is due.
    void tick();

    bool allowsMatchStart();
    bool allowsInterruption();
    bool allows(const wire::SetProperty &request);

    void close() { m_closed = true; }

    bool isInHook() const { return m_logic && m_logic->m_runner; }

    /// If so, the room must end.
    bool isDone() const { return m_failed || m_closed; }

    // For the logic.
    Room &room() const { return m_room; }
    const Member *findPresentOrLeaving(SessionId id) const;
    Duration elapsed() const { return m_context.now - m_openedAt; }
    quint64 random() const { return m_context.random(); }
    void startTicks(Duration interval);
    void stopTicks() { scheduleTick(Never); }

private:
    void guard(const auto &job);
    void call(const auto &hook);
    bool ask(const auto &question);
    void fail(const QString &cause);
    void scheduleTick(Instant at);

    RoomContext &m_context;
    Room &m_room;
    std::unique_ptr<RoomLogic> m_logic;
    Instant m_openedAt = m_context.now;
    Duration m_tickInterval{};
    Instant m_nextTick = Never;
    const Member *m_leaver = nullptr;
    int m_untoldPhaseChanges = 0;
    bool m_toldOfMatch = false;
    bool m_closed = false;
    bool m_failed = false;
};

} // namespace muster
