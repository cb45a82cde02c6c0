#include "LogicRunner.h"

#include "Room.h"
#include "text/Text.h"

#include <stdexcept>
#include <utility>

namespace muster {

using namespace Qt::StringLiterals;

void LogicRunner::guard(const auto &job)
{
    try {
        job();
    } catch (const std::exception &error) {
        fail(QString::fromUtf8(error.what()));
    } catch (...) {
        fail(u"something that is no std::exception"_s);
    }
}

void LogicRunner::call(const auto &hook)
{
    if (m_failed)
        return;
    m_room.budget().spend(cost::Hook);
    m_logic->m_runner = this;
    guard([&] {
        hook(*m_logic);
        for (; m_untoldPhaseChanges > 0; --m_untoldPhaseChanges) {
            m_toldOfMatch = !m_toldOfMatch;
            m_toldOfMatch ? m_logic->matchStarted() : m_logic->matchEnded();
        }
    });
    m_logic->m_runner = nullptr;
}

bool LogicRunner::ask(const auto &question)
{
    bool answer = false;
    call([&](const RoomLogic &logic) { answer = question(logic); });
    return answer;
}

void LogicRunner::fail(const QString &cause)
{
    m_failed = true;
    m_context.reportFailure(u"room %1 of mode %2 ends, because its logic threw: %3"_s.arg(
        textOf(m_room.id()), inQuotes(toQString(m_room.entry().mode)), cause));
}

void LogicRunner::open(const LogicFactory &makeLogic)
{
    guard([&] {
        m_logic = makeLogic();
        if (!m_logic)
            throw std::logic_error("the mode's factory returned null");
    });
    call([](RoomLogic &logic) { logic.roomOpened(); });
}

void LogicRunner::memberJoined(const MemberInfo &member)
{
    call([&](RoomLogic &logic) { logic.memberJoined(member); });
}

void LogicRunner::memberLeft(const Member &leaver, const MemberInfo &asItWas, CloseReason reason)
{
    m_leaver = &leaver;
    call([&](RoomLogic &logic) { logic.memberLeft(asItWas, reason); });
    m_leaver = nullptr;
}

const Member *LogicRunner::findPresentOrLeaving(SessionId id) const
{
    return m_leaver && m_leaver->id == id ? m_leaver : m_room.find(id);
}

void LogicRunner::awayChanged(const MemberInfo &member)
{
    call([&](RoomLogic &logic) { logic.awayChanged(member); });
}

/// Every call() ends by telling of these, so a hook that is running need not be interrupted.
void LogicRunner::phaseChanged()
{
    ++m_untoldPhaseChanges;
    if (m_logic && !isInHook())
        call([](RoomLogic & /*logic*/) {});
}

Refusal LogicRunner::messageReceived(SessionId from, const wire::Send &request)
{
    Refusal refusal;
    call([&](RoomLogic &logic) {
        refusal = logic.messageReceived(
            {quint64(from), quint64(request.to), request.channel, toQByteArray(request.payload.bytes)});
    });
    return refusal;
}

bool LogicRunner::allowsMatchStart()
{
    return ask([](const RoomLogic &logic) { return logic.allowsMatchStart(); });
}

bool LogicRunner::allowsInterruption()
{
    return ask([](const RoomLogic &logic) { return logic.allowsInterruption(); });
}

bool LogicRunner::allows(const wire::SetProperty &request)
{
    return ask([&](const RoomLogic &logic) {
        return logic.allowsProperty(quint64(request.owner), toQString(request.key),
                                    toQByteArray(request.value));
    });
}

void LogicRunner::tick()
{
    const auto missed = (m_context.now - m_nextTick) / m_tickInterval;
    scheduleTick(m_nextTick + (missed + 1) * m_tickInterval);
    call([](RoomLogic &logic) { logic.tick(); });
}

void LogicRunner::startTicks(Duration interval)
{
    if (interval < 1ms)
        throw std::invalid_argument("the interval given to startTicks() is below 1 ms");
    constexpr std::chrono::years Longest{100}; // Much more would overflow an Instant.
    m_tickInterval = std::min<Duration>(interval, Longest);
    scheduleTick(m_context.now + m_tickInterval);
}

void LogicRunner::scheduleTick(Instant at)
{
    m_context.ticks.remove(m_room.id(), std::exchange(m_nextTick, at));
    if (at != Never)
        m_context.ticks.add(m_room.id(), at);
}

} // namespace muster
