#include "RoomReplica.h"

namespace muster::sdk {

const Properties &KnownRoom::propertiesOf(SessionId owner) const
{
    static const Properties none;
    const auto found = properties.find(owner);
    return found == properties.end() ? none : found->second;
}

const KnownRoom &RoomReplica::known() const
{
    static const KnownRoom none;
    return m_entered ? m_room : none;
}

void RoomReplica::enter()
{
    m_entered = true;
    publishMembers();
    m_game.roomChanged();
    m_game.roomEntered();
}

void RoomReplica::leave(CloseReason reason)
{
    m_room = {};
    m_leaveReason = CloseReason::Leaving;
    if (!std::exchange(m_entered, false))
        return;
    publishMembers();
    m_game.roomChanged();
    m_game.roomLeft(reason);
}

bool RoomReplica::publishMembers()
{
    const std::uint16_t before = std::exchange(m_room.entry.players, 0);
    for (const auto &[id, member] : m_room.members)
        m_room.entry.players += member.seat != SpectatorSeat;
    m_game.membersChanged();
    return m_room.entry.players != before;
}

void RoomReplica::handle(const wire::RoomState &state)
{
    leave(CloseReason::Leaving);
    m_room.entry = {state.room, 0, state.seats, state.flags, state.name, state.mode};
    m_room.code = state.code;
    m_room.match.revision = state.revision;
}

void RoomReplica::handle(const wire::MemberChanged &member)
{
    const Game::Member before = std::exchange(m_room.members[member.member], member);
    if (!m_entered || before == member)
        return;
    if (publishMembers() || member.member == m_self)
        m_game.roomChanged();
    if (before.member == SessionId{})
        m_game.memberJoined(member);
    else
        m_game.memberChanged(member, before);
}

void RoomReplica::handle(const wire::MemberLeft &departure)
{
    if (departure.member == m_self) {
        m_leaveReason = departure.reason; // RoomLeft follows.
        return;
    }
    const auto leaver = m_room.members.extract(departure.member);
    m_room.properties.erase(departure.member);
    if (!m_entered || !leaver)
        return;
    if (publishMembers())
        m_game.roomChanged();
    m_game.memberLeft(leaver.mapped(), departure.reason);
}

void RoomReplica::handle(const wire::PropertyChanged &change)
{
    auto &properties = m_room.properties[change.owner];
    if (change.value.empty())
        properties.erase(change.key);
    else
        properties[change.key] = change.value;
    if (!m_entered)
        return;
    if (std::exchange(m_room.match.revision, change.revision) != change.revision)
        m_game.roomChanged();
    m_game.propertyChanged(change);
}

void RoomReplica::handle(const wire::MatchChanged &change)
{
    m_room.match = {change.match, change.playing, change.seed,
                    m_entered ? change.revision : m_room.match.revision};
    m_room.entry.flags.setFlag(RoomFlag::Playing, change.playing);
    if (!m_entered)
        return;
    m_game.roomChanged();
    if (!change.playing)
        m_game.matchEnded();
}

} // namespace muster::sdk
