#include "Referee.h"

#include "Room.h"
#include "util/Text.h"

#include <stdexcept>
#include <utility>

namespace muster {

using namespace Qt::StringLiterals;

void Referee::guard(const auto &job)
{
    try {
        job();
    } catch (const std::exception &error) {
        fail(QString::fromUtf8(error.what()));
    } catch (...) {
        fail(u"something that is no std::exception"_s);
    }
}

void Referee::call(const auto &hook)
{
    if (m_failed)
        return;
    m_room.budget().spend(cost::Hook);
    m_logic->m_referee = this;
    guard([&] {
        hook(*m_logic);
        for (; m_untoldPhaseChanges > 0; --m_untoldPhaseChanges) {
            m_toldOfMatch = !m_toldOfMatch;
            m_toldOfMatch ? m_logic->matchStarted() : m_logic->matchEnded();
        }
    });
    m_logic->m_referee = nullptr;
}

bool Referee::ask(const auto &question)
{
    bool answer = false;
    call([&](const RoomLogic &logic) { answer = question(logic); });
    return answer;
}

void Referee::fail(const QString &cause)
{
    m_failed = true;
    m_context.reportFailure(u"room %1 of mode %2 ends, because its logic threw: %3"_s.arg(
        toString(m_room.id()), inQuotes(m_room.entry().mode), cause));
}

void Referee::open(const LogicFactory &makeLogic)
{
    guard([&] {
        m_logic = makeLogic();
        if (!m_logic)
            throw std::logic_error("the mode's factory returned null");
    });
    call([](RoomLogic &logic) { logic.roomOpened(); });
}

void Referee::memberJoined(const MemberInfo &member)
{
    call([&](RoomLogic &logic) { logic.memberJoined(member); });
}

void Referee::memberLeft(const Member &leaver, const MemberInfo &asItWas, CloseReason reason)
{
    m_leaver = &leaver;
    call([&](RoomLogic &logic) { logic.memberLeft(asItWas, reason); });
    m_leaver = nullptr;
}

const Member *Referee::findPresentOrLeaving(SessionId id) const
{
    return m_leaver && m_leaver->id == id ? m_leaver : m_room.find(id);
}

void Referee::awayChanged(const MemberInfo &member)
{
    call([&](RoomLogic &logic) { logic.awayChanged(member); });
}

/// Every call() ends by telling of these, so a hook that is running need not be interrupted.
void Referee::phaseChanged()
{
    ++m_untoldPhaseChanges;
    if (m_logic && !isInHook())
        call([](RoomLogic & /*logic*/) {});
}

Refusal Referee::messageReceived(SessionId from, const wire::Send &request)
{
    Refusal refusal;
    call([&](RoomLogic &logic) {
        refusal = logic.messageReceived(
            {quint64(from), quint64(request.to), request.channel, request.payload.bytes.toByteArray()});
    });
    return refusal;
}

bool Referee::allowsMatchStart()
{
    return ask([](const RoomLogic &logic) { return logic.allowsMatchStart(); });
}

bool Referee::allowsInterruption()
{
    return ask([](const RoomLogic &logic) { return logic.allowsInterruption(); });
}

bool Referee::allows(const wire::SetProperty &request)
{
    return ask([&](const RoomLogic &logic) {
        return logic.allowsProperty(quint64(request.owner), request.key, request.value);
    });
}

void Referee::tick()
{
    const auto missed = (m_context.now - m_nextTick) / m_tickInterval;
    scheduleTick(m_nextTick + (missed + 1) * m_tickInterval);
    call([](RoomLogic &logic) { logic.tick(); });
}

void Referee::startTicks(Duration interval)
{
    if (interval < 1ms)
        throw std::invalid_argument("the interval given to startTicks() is below 1 ms");
    constexpr std::chrono::years Longest{100}; // Much more would overflow an Instant.
    m_tickInterval = std::min<Duration>(interval, Longest);
    scheduleTick(m_context.now + m_tickInterval);
}

void Referee::scheduleTick(Instant at)
{
    m_context.ticks.remove(m_room.id(), std::exchange(m_nextTick, at));
    if (at != Never)
        m_context.ticks.add(m_room.id(), at);
}

} // namespace muster
