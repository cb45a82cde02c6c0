#include "Infos.h"
#include "Room.h"
#include "text/LogCategories.h"
#include "text/Text.h"

namespace muster {

LogicRunner *RoomLogic::runner() const
{
    if (!m_runner)
        qCWarning(lcRoom, "A RoomLogic can use its room only inside a hook, such as roomOpened() or tick()");
    return m_runner;
}

Refusal RoomLogic::messageReceived(RoomMessage message) // NOLINT(performance-unnecessary-value-param)
{
    relay(message);
    return Accepted;
}

RoomInfo RoomLogic::room() const
{
    return runner() ? infoOf(m_runner->room()) : RoomInfo();
}

QList<MemberInfo> RoomLogic::members() const
{
    return runner() ? membersOf(m_runner->room()) : QList<MemberInfo>();
}

MemberInfo RoomLogic::member(quint64 id) const
{
    const Member *found = runner() ? m_runner->room().find(SessionId{id}) : nullptr;
    return found ? infoOf(m_runner->room(), *found) : MemberInfo();
}

QString RoomLogic::subjectOf(quint64 member) const
{
    const Member *found = runner() ? m_runner->findPresentOrLeaving(SessionId{member}) : nullptr;
    return found ? toQString(found->subject) : QString();
}

QByteArray RoomLogic::roomProperty(const QString &key) const
{
    return runner() ? toQByteArray(m_runner->room().properties().value(key.toStdString())) : QByteArray();
}

QByteArray RoomLogic::memberProperty(quint64 member, const QString &key) const
{
    const Member *found = runner() ? m_runner->findPresentOrLeaving(SessionId{member}) : nullptr;
    return found ? toQByteArray(found->properties.value(key.toStdString())) : QByteArray();
}

std::chrono::nanoseconds RoomLogic::elapsed() const
{
    return runner() ? m_runner->elapsed() : Duration();
}

quint64 RoomLogic::random()
{
    return runner() ? m_runner->random() : 0;
}

bool RoomLogic::relay(const RoomMessage &message)
{
    const SessionId to{message.to};
    if (!runner() || message.payload.size() > wire::MaxPayloadBytes
        || (to != SessionId{} && !m_runner->room().find(to)))
        return false;
    m_runner->room().relay({SessionId{message.from}, message.channel, {message.payload}}, to);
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
    return runner() && m_runner->room().setProperty({{}, key.toStdString(), value});
}

bool RoomLogic::setMemberProperty(quint64 member, const QString &key, const QByteArray &value)
{
    return runner() && m_runner->room().find(SessionId{member})
           && m_runner->room().setProperty({SessionId{member}, key.toStdString(), value});
}

bool RoomLogic::startMatch()
{
    if (!runner() || !m_runner->room().canStartMatch())
        return false;
    m_runner->room().startMatch();
    return true;
}

void RoomLogic::endMatch()
{
    if (runner() && m_runner->room().isPlaying())
        m_runner->room().endMatch();
}

void RoomLogic::closeRoom()
{
    if (runner())
        m_runner->close();
}

void RoomLogic::startTicks(std::chrono::nanoseconds interval)
{
    if (runner())
        m_runner->startTicks(interval);
}

void RoomLogic::stopTicks()
{
    if (runner())
        m_runner->stopTicks();
}

} // namespace muster
