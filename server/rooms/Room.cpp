#include "Room.h"

#include "util/Text.h"

#include <algorithm>

namespace muster {

Room::Room(RoomContext &context, RoomId id, QString code, wire::CreateRoom setup)
    : m_context(context), m_id(id), m_code(std::move(code)), m_setup(std::move(setup))
{
    m_setup.flags &= RoomFlag::Private | RoomFlag::LateJoin;
}

// Coming and going

Refusal Room::refusalFor(const Guest &guest, const QString &password, bool spectate) const
{
    if (hasKicked(guest))
        return ErrorCode::NotAllowed;
    if (!m_setup.password.isEmpty() && password != m_setup.password)
        return ErrorCode::WrongPassword;
    if (spectate ? std::ssize(m_members) - m_players >= wire::MaxSpectators : m_players >= m_setup.seats)
        return ErrorCode::Full;
    if (!spectate && !takesPlayersNow())
        return ErrorCode::WrongPhase;
    return {};
}

void Room::enter(const Guest &guest, bool spectate)
{
    const Member &newcomer = m_members.emplace_back(guest, spectate ? SpectatorSeat : lowestFreeSeat());
    m_audience.push_back(guest.id);
    m_players += newcomer.isPlayer();
    fillVacantHostRole();
    showRoomTo(guest.id);
    tellAll(describe(newcomer), guest.id);
}

void Room::depart(SessionId id, CloseReason reason)
{
    const bool wasPlayer = member(id).isPlayer();
    std::erase_if(m_members, [id](const Member &each) { return each.id == id; });
    std::erase(m_audience, id);
    m_players -= wasPlayer;
    tellAll(wire::MemberLeft{id, reason});

    if (m_host == id)
        m_host = {};
    if (const Member *host = fillVacantHostRole())
        tellAll(describe(*host));
    if (wasPlayer && m_players == 1 && !takesPlayersNow())
        endMatch();
}

void Room::remove(SessionId id, CloseReason reason)
{
    depart(id, reason);
    tell(id, wire::MemberLeft{id, reason});
    tell(id, wire::RoomLeft{m_id});
}

void Room::setAway(SessionId id, bool away)
{
    Member &changed = member(id);
    changed.away = away;
    changed.ready = false;
    if (away && m_host == id)
        m_host = {};
    const Member *host = fillVacantHostRole();
    tellAll(describe(changed));
    if (host && host != &changed)
        tellAll(describe(*host));
}

/// Returns the new host, if the role was vacant and a player could take it.
Member *Room::fillVacantHostRole()
{
    if (m_host != SessionId{})
        return nullptr;
    Member *heir = nullptr;
    for (Member &each : m_members) {
        if (each.isPlayer() && !each.away && (!heir || (heir->plain && !each.plain)))
            heir = &each;
    }
    m_host = heir ? heir->id : SessionId{};
    return heir;
}

// Requests. Each checks in the order in which the protocol ranks the errors.

Refusal Room::handle(SessionId from, const wire::Send &request)
{
    const bool toAll = request.to == SessionId{};
    if (!toAll && !find(request.to))
        return ErrorCode::NotFound;
    if (!member(from).isPlayer())
        return ErrorCode::NotAllowed;
    const wire::Message message{from, request.channel, request.payload};
    if (toAll)
        tellAll(message, from);
    else
        tell(request.to, message);
    return {};
}

Refusal Room::handle(SessionId from, const wire::Say &request)
{
    if (!isCleanText(request.text, wire::MaxChatBytes))
        return ErrorCode::Invalid;
    tellAll(wire::Said{from, request.text});
    return {};
}

Refusal Room::handle(SessionId from, const wire::Ready &request)
{
    Member &asker = member(from);
    if (!asker.isPlayer())
        return ErrorCode::NotAllowed;
    if (m_playing)
        return ErrorCode::WrongPhase;
    if (request.revision != 0 && request.revision != m_revision)
        return ErrorCode::Stale;

    if (std::exchange(asker.ready, request.ready) != request.ready)
        tellAll(describe(asker));
    tell(from, wire::ReadyCount{m_id, readyPlayers(), m_players});
    if (readyPlayers() == m_setup.seats && !m_context.draining)
        startMatch();
    return {};
}

Refusal Room::handle(SessionId from, const wire::SetProperty &request)
{
    Member &asker = member(from);
    const bool ofRoom = request.owner == SessionId{};
    if (!asker.isPlayer() || from != (ofRoom ? m_host : request.owner))
        return ErrorCode::NotAllowed;

    const Properties::Outcome outcome =
        (ofRoom ? m_properties : asker.properties).set(request.key, request.value);
    if (outcome != Properties::Outcome::Changed)
        return outcome == Properties::Outcome::TooLarge ? Refusal(ErrorCode::Invalid) : Refusal();
    m_revision += ofRoom;
    tellAll(wire::PropertyChanged{request.owner, m_revision, request.key, request.value});
    if (ofRoom)
        clearReadyFlags();
    return {};
}

Refusal Room::handle(SessionId from, const wire::KickMember &request)
{
    const Member *target = find(request.member);
    if (!target)
        return ErrorCode::NotFound;
    if (from != m_host || from == target->id)
        return ErrorCode::NotAllowed;
    m_kickedSessions.insert(target->id);
    if (!target->subject.isEmpty())
        m_kickedSubjects.insert(target->subject);
    remove(request.member, CloseReason::Kicked);
    return {};
}

Refusal Room::handle(SessionId from, const wire::StartMatch & /*request*/)
{
    if (from != m_host)
        return ErrorCode::NotAllowed;
    if (m_playing)
        return ErrorCode::WrongPhase;
    if (m_context.draining)
        return ErrorCode::Unavailable;
    if (readyPlayers() + !member(from).ready < m_players)
        return ErrorCode::NotReady;
    startMatch();
    return {};
}

Refusal Room::handle(SessionId from, const wire::EndMatch &request)
{
    if (from != m_host)
        return ErrorCode::NotAllowed;
    if (!m_playing)
        return ErrorCode::WrongPhase;
    if (request.match != 0 && request.match != m_match)
        return ErrorCode::Stale;
    endMatch();
    return {};
}

// Matches

void Room::startMatch()
{
    m_playing = true;
    m_seed = m_context.random();
    ++m_match;
    ++m_revision;
    tellAll(describeMatch());

    QList<SessionId> seats(m_setup.seats);
    for (const Member &each : m_members) {
        if (each.isPlayer())
            seats[each.seat] = each.id;
    }
    seats.removeAll(SessionId{});
    tellAll(wire::MatchStart{m_id, {seats}});
    clearReadyFlags();
}

void Room::endMatch()
{
    m_playing = false;
    ++m_revision;
    tellAll(describeMatch());
}

void Room::clearReadyFlags()
{
    for (Member &each : m_members) {
        if (std::exchange(each.ready, false))
            tellAll(describe(each));
    }
}

// Telling members

void Room::tell(SessionId id, const wire::RoomEvent &event) const
{
    m_context.post.deliver(event, {&id, 1}, {});
}

void Room::tellAll(const wire::RoomEvent &event, SessionId except) const
{
    m_context.post.deliver(event, m_audience, except);
}

void Room::showRoomTo(SessionId id) const
{
    const auto showProperties = [&](SessionId owner, const Properties &properties) {
        for (const auto &[key, value] : properties.values().asKeyValueRange())
            tell(id, wire::PropertyChanged{owner, m_revision, key, value});
    };
    tell(id, wire::RoomState{m_id, m_revision, m_setup.seats, flags(), m_setup.name, m_setup.mode, m_code});
    for (const Member &each : m_members)
        tell(id, describe(each));
    showProperties({}, m_properties);
    for (const Member &each : m_members)
        showProperties(each.id, each.properties);
    if (m_match > 0)
        tell(id, describeMatch());
}

wire::MemberChanged Room::describe(const Member &member) const
{
    return {member.id, member.seat, flagsOf(member), member.name};
}

// Queries

RoomFlags Room::flags() const
{
    return RoomFlags(m_setup.flags)
        .setFlag(RoomFlag::HasPassword, !m_setup.password.isEmpty())
        .setFlag(RoomFlag::Playing, m_playing);
}

MemberFlags Room::flagsOf(const Member &member) const
{
    return MemberFlags()
        .setFlag(MemberFlag::Ready, member.ready)
        .setFlag(MemberFlag::Away, member.away)
        .setFlag(MemberFlag::Host, member.id == m_host);
}

wire::RoomEntry Room::entry() const
{
    return {m_id, m_players, m_setup.seats, flags(), m_setup.name, m_setup.mode};
}

Member *Room::find(SessionId id)
{
    const auto found = std::ranges::find(m_audience, id);
    return found == m_audience.end() ? nullptr : &m_members[found - m_audience.begin()];
}

bool Room::hasKicked(const Guest &guest) const
{
    return m_kickedSessions.contains(guest.id) || m_kickedSubjects.contains(guest.subject);
}

quint16 Room::lowestFreeSeat() const
{
    quint16 seat = 0;
    while (std::ranges::find(m_members, seat, &Member::seat) != m_members.end())
        ++seat;
    return seat;
}

quint16 Room::readyPlayers() const
{
    return quint16(std::ranges::count(m_members, true, &Member::ready));
}

} // namespace muster
