#include "Infos.h"
#include "Room.h"
#include "RoomLog.h"

namespace muster {

Referee *RoomLogic::referee() const
{
    if (!m_referee)
        qCWarning(lcRoom, "A RoomLogic can use its room only inside a hook, such as roomOpened() or tick()");
    return m_referee;
}

Refusal RoomLogic::messageReceived(RoomMessage message) // NOLINT(performance-unnecessary-value-param)
{
    relay(message);
    return Accepted;
}

RoomInfo RoomLogic::room() const
{
    return referee() ? infoOf(m_referee->room()) : RoomInfo();
}

QList<MemberInfo> RoomLogic::members() const
{
    return referee() ? membersOf(m_referee->room()) : QList<MemberInfo>();
}

MemberInfo RoomLogic::member(quint64 id) const
{
    const Member *found = referee() ? m_referee->room().find(SessionId{id}) : nullptr;
    return found ? infoOf(m_referee->room(), *found) : MemberInfo();
}

QString RoomLogic::subjectOf(quint64 member) const
{
    const Member *found = referee() ? m_referee->findPresentOrLeaving(SessionId{member}) : nullptr;
    return found ? found->subject : QString();
}

QByteArray RoomLogic::roomProperty(const QString &key) const
{
    return referee() ? m_referee->room().properties().values().value(key) : QByteArray();
}

QByteArray RoomLogic::memberProperty(quint64 member, const QString &key) const
{
    const Member *found = referee() ? m_referee->findPresentOrLeaving(SessionId{member}) : nullptr;
    return found ? found->properties.values().value(key) : QByteArray();
}

std::chrono::nanoseconds RoomLogic::elapsed() const
{
    return referee() ? m_referee->elapsed() : Duration();
}

quint64 RoomLogic::random()
{
    return referee() ? m_referee->random() : 0;
}

bool RoomLogic::relay(const RoomMessage &message)
{
    const SessionId to{message.to};
    if (!referee() || message.payload.size() > wire::MaxPayloadBytes
        || (to != SessionId{} && !m_referee->room().find(to)))
        return false;
    m_referee->room().relay({SessionId{message.from}, message.channel, {message.payload}}, to);
    return true;
}

bool RoomLogic::send(const QByteArray &payload, quint16 channel)
{
    return relay({.channel = channel, .payload = payload});
}

bool RoomLogic::sendTo(quint64 member, const QByteArray &payload, quint16 channel)
{
    // A member that was looked up in vain must not turn a secret into a broadcast.
    return member != 0 && relay({.to = member, .channel = channel, .payload = payload});
}

bool RoomLogic::setRoomProperty(const QString &key, const QByteArray &value)
{
    return referee() && m_referee->room().setProperty({{}, key, value});
}

bool RoomLogic::setMemberProperty(quint64 member, const QString &key, const QByteArray &value)
{
    return referee() && m_referee->room().find(SessionId{member})
           && m_referee->room().setProperty({SessionId{member}, key, value});
}

bool RoomLogic::startMatch()
{
    if (!referee() || !m_referee->room().canStartMatch())
        return false;
    m_referee->room().startMatch();
    return true;
}

void RoomLogic::endMatch()
{
    if (referee() && m_referee->room().isPlaying())
        m_referee->room().endMatch();
}

void RoomLogic::closeRoom()
{
    if (referee())
        m_referee->close();
}

void RoomLogic::startTicks(std::chrono::nanoseconds interval)
{
    if (referee())
        m_referee->startTicks(interval);
}

void RoomLogic::stopTicks()
{
    if (referee())
        m_referee->stopTicks();
}

} // namespace muster
