#include "view/RoomView.h"

#include "view/Rows.h"
#include "wire/RoomValues.h"

namespace muster::sdk {

RoomView::RoomView(Client &client) : m_client(client)
{
    m_model.setParent(&client);
}

QVariantMap RoomView::properties(quint64 owner) const
{
    return isEntered() ? m_state.properties.value(owner) : QVariantMap();
}

void RoomView::enter()
{
    m_state.entered = true;
    publishMembers();
    emit m_client.roomChanged();
    emit m_client.roomEntered(m_state.room);
}

void RoomView::leave(CloseReason reason)
{
    if (!std::exchange(m_state, {}).entered)
        return;
    publishMembers();
    emit m_client.roomChanged();
    emit m_client.roomLeft(reason);
}

/// A room has 128 members at most, so the model may work out the difference.
void RoomView::publishMembers()
{
    Rows<MemberInfo>::Edits rows;
    m_state.room.players = 0;
    for (const MemberInfo &member : std::as_const(m_state.members)) {
        rows.emplace(keyOf(member), member);
        m_state.room.players += member.isSpectator() ? 0 : 1;
    }
    m_model.m_rows->replace(std::move(rows));
}

void RoomView::handle(const wire::RoomState &state)
{
    leave(CloseReason::Leaving);
    m_state.room = wire::infoOf(state);
}

void RoomView::handle(const wire::MemberChanged &change)
{
    const MemberInfo member = wire::infoOf(change);
    const MemberInfo before = std::exchange(m_state.members[member.id], member);
    if (!isEntered() || before == member)
        return;
    const int playersBefore = m_state.room.players;
    publishMembers();
    if (member.id == m_model.m_self || m_state.room.players != playersBefore)
        emit m_client.roomChanged();
    if (before.id == 0)
        emit m_client.memberJoined(member);
    else
        emit m_client.memberChanged(member, before);
}

void RoomView::handle(const wire::MemberLeft &departure)
{
    const auto id = quint64(departure.member);
    if (id == m_model.m_self) {
        m_state.leaveReason = departure.reason; // RoomLeft follows.
        return;
    }
    const MemberInfo member = m_state.members.take(id);
    m_state.properties.remove(id);
    if (!isEntered() || member.id == 0)
        return;
    publishMembers();
    if (!member.isSpectator())
        emit m_client.roomChanged();
    emit m_client.memberLeft(member, departure.reason);
}

void RoomView::handle(const wire::PropertyChanged &change)
{
    QVariantMap &properties = m_state.properties[quint64(change.owner)];
    if (change.value.isEmpty())
        properties.remove(change.key);
    else
        properties.insert(change.key, change.value);
    if (!isEntered())
        return;
    if (std::exchange(m_state.room.revision, change.revision) != change.revision)
        emit m_client.roomChanged();
    emit m_client.propertyChanged(quint64(change.owner), change.key, change.value);
}

void RoomView::handle(const wire::MatchChanged &change)
{
    RoomInfo &room = m_state.room;
    room.match = change.match;
    room.playing = change.playing;
    room.seed = change.seed;
    if (!isEntered())
        return;
    room.revision = change.revision;
    emit m_client.roomChanged();
    if (!change.playing)
        emit m_client.matchEnded();
}

void RoomView::handle(const wire::MatchStart &start)
{
    QList<quint64> players;
    for (const SessionId player : start.players.items)
        players.append(quint64(player));
    emit m_client.matchStarted(players);
}

void RoomView::handle(const wire::ReadyCount &count)
{
    emit m_client.readyCounted(count.ready, count.players);
}

void RoomView::handle(const wire::Message &message)
{
    emit m_client.messageReceived(quint64(message.from), message.payload.bytes.toByteArray(),
                                  message.channel);
}

void RoomView::handle(const wire::Said &said)
{
    emit m_client.chatReceived(quint64(said.from), said.text);
}

} // namespace muster::sdk
