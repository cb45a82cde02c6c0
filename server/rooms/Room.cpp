#include "Room.h"

#include "Infos.h"
#include "util/Text.h"
#include "wire/Codec.h"
#include "wire/RoomValues.h"

#include <algorithm>
#include <bit>

namespace muster {
namespace {

/// A host could otherwise grow a room without end, by kicking one new session after another.
constexpr std::size_t MaxKickedSessions = 4096;

} // namespace

Room::Room(RoomContext &context, RoomId id, QString code, wire::CreateRoom setup)
    : m_context(context), m_id(id), m_code(std::move(code)), m_setup(std::move(setup))
{
    m_setup.flags &= RoomFlag::Private | RoomFlag::LateJoin;
    if (const auto mode = context.modes.find(m_setup.mode); mode != context.modes.end()) {
        m_referee = std::make_unique<Referee>(context, *this);
        m_referee->open(mode->second);
    }
}

// Coming and going

Refusal Room::refusalFor(const Guest &guest, const QString &password, bool spectate) const
{
    if (hasKicked(guest))
        return ErrorCode::NotAllowed;
    if (!m_setup.password.isEmpty() && password != m_setup.password)
        return ErrorCode::WrongPassword;
    if (spectate && std::ssize(m_members) - m_players >= wire::MaxSpectators)
        return ErrorCode::Full;
    return spectate ? Accepted : refusalOfSeat();
}

Refusal Room::refusalOfSeat() const
{
    if (m_players >= m_setup.seats)
        return ErrorCode::Full;
    if (!takesPlayersNow())
        return ErrorCode::WrongPhase;
    if (m_context.draining && !m_playing)
        return ErrorCode::Unavailable;
    return {};
}

void Room::enter(const Guest &guest, bool spectate, bool creates)
{
    const Member &newcomer = m_members.emplace_back(guest, seatFor(spectate));
    m_audience.push_back(guest.id);
    m_players += newcomer.isPlayer();
    fillVacantHostRole();
    if (!guest.plain)
        showRoomTo(guest.id);
    tellAll(describe(newcomer), guest.id);
    chargeFor(guest.id);
    if (creates)
        tell(guest.id, wire::RoomCreated{m_id, m_players});
    else
        tell(guest.id, wire::RoomJoined{m_id, m_players});
    if (m_referee)
        m_referee->memberJoined(infoOf(*this, newcomer));
}

void Room::depart(SessionId id, CloseReason reason)
{
    const auto place = m_members.begin() + (find(id) - m_members.data());
    const wire::MemberChanged asItWas = describe(*place);
    const Member leaver = std::move(*place);
    m_members.erase(place);
    std::erase(m_audience, id);
    m_players -= leaver.isPlayer();
    tellAll(wire::MemberLeft{id, reason});

    if (m_host == id)
        m_host = {};
    if (const Member *host = fillVacantHostRole())
        tellAll(describe(*host));
    if (m_referee)
        m_referee->memberLeft(leaver, wire::infoOf(asItWas), reason);
    if (leaver.isPlayer() && m_players == 1 && !takesPlayersNow())
        endMatch();
    m_budget.charge(leaver.seat);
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
    chargeFor(id);
    if (m_referee)
        m_referee->awayChanged(infoOf(*this, changed));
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
    if (request.to != SessionId{} && !find(request.to))
        return ErrorCode::NotFound;
    if (!member(from).isPlayer())
        return ErrorCode::NotAllowed;
    m_budget.count(wire::encodedSize(request));
    if (m_referee)
        return m_referee->messageReceived(from, request);
    relay({from, request.channel, request.payload}, request.to);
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
    if (m_context.draining && request.ready && readyPlayers() + !asker.ready == m_setup.seats)
        return ErrorCode::Unavailable;

    if (std::exchange(asker.ready, request.ready) != request.ready)
        tellAll(describe(asker));
    tell(from, wire::ReadyCount{m_id, readyPlayers(), m_players});
    if (readyPlayers() == m_setup.seats && canStartMatch() && logicAllowsStart())
        startMatch();
    return {};
}

Refusal Room::handle(SessionId from, const wire::SetProperty &request)
{
    const SessionId entitled = request.owner == SessionId{} ? m_host : request.owner;
    if (!member(from).isPlayer() || from != entitled || (m_referee && !m_referee->allows(request)))
        return ErrorCode::NotAllowed;
    return setProperty(request) ? Accepted : ErrorCode::Invalid;
}

Refusal Room::handle(SessionId from, const wire::KickMember &request)
{
    const Member *target = find(request.member);
    if (!target)
        return ErrorCode::NotFound;
    if (from != m_host || from == target->id
        || (m_playing && target->isPlayer() && !logicAllowsInterruption()))
        return ErrorCode::NotAllowed;
    if (m_kickedSessions.size() == MaxKickedSessions)
        m_kickedSessions.erase(m_kickedSessions.begin());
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
    if (readyPlayers() + !member(from).ready < m_players || !logicAllowsStart())
        return ErrorCode::NotReady;
    startMatch();
    return {};
}

Refusal Room::handle(SessionId from, const wire::EndMatch &request)
{
    if (from != m_host || (m_playing && !logicAllowsInterruption()))
        return ErrorCode::NotAllowed;
    if (!m_playing)
        return ErrorCode::WrongPhase;
    if (request.match != 0 && request.match != m_match)
        return ErrorCode::Stale;
    endMatch();
    return {};
}

// Effects

void Room::relay(const wire::Message &message, SessionId to)
{
    if (to == SessionId{})
        post(message, m_audience, message.from);
    else
        tell(to, message);
}

bool Room::setProperty(const wire::SetProperty &change)
{
    const bool ofRoom = change.owner == SessionId{};
    const Properties::Outcome outcome =
        (ofRoom ? m_properties : member(change.owner).properties).set(change.key, change.value);
    if (outcome != Properties::Outcome::Changed)
        return outcome == Properties::Outcome::Unchanged;
    m_revision += ofRoom;
    tellAll(wire::PropertyChanged{change.owner, m_revision, change.key, change.value});
    if (ofRoom)
        clearReadyFlags();
    return true;
}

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
    if (m_referee)
        m_referee->phaseChanged();
}

void Room::endMatch()
{
    m_playing = false;
    ++m_revision;
    tellAll(describeMatch());
    if (m_referee)
        m_referee->phaseChanged();
}

void Room::clearReadyFlags()
{
    for (Member &each : m_members) {
        if (std::exchange(each.ready, false))
            tellAll(describe(each));
    }
}

// Telling members

qsizetype Room::post(const wire::RoomEvent &event, std::span<const SessionId> to, SessionId except)
{
    const qsizetype size = m_context.post.deliver(event, to, except);
    m_budget.spend(cost::ofPacket(size, std::ssize(to)));
    return size;
}

void Room::tellAll(const wire::RoomEvent &event, SessionId except)
{
    const qsizetype size = post(event, m_audience, except);
    // What the game's own logic does is no member's doing.
    if (!m_referee || !m_referee->isInHook())
        m_budget.count(size);
}

void Room::showRoomTo(SessionId id)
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

Member &Room::member(SessionId id)
{
    return m_members[find(id) - m_members.data()];
}

const Member *Room::find(SessionId id) const
{
    const auto found = std::ranges::find(m_audience, id);
    return found == m_audience.end() ? nullptr : &m_members[found - m_audience.begin()];
}

bool Room::hasKicked(const Guest &guest) const
{
    return m_kickedSessions.contains(guest.id) || m_kickedSubjects.contains(guest.subject);
}

/// For a player, the lowest that is free.
quint16 Room::seatFor(bool spectate) const
{
    static_assert(wire::MaxSeats <= 64);
    if (spectate)
        return SpectatorSeat;
    quint64 taken = 0;
    for (const Member &each : m_members)
        taken |= each.isPlayer() ? quint64(1) << each.seat : 0;
    return quint16(std::countr_one(taken));
}

quint16 Room::readyPlayers() const
{
    return quint16(std::ranges::count(m_members, true, &Member::ready));
}

} // namespace muster
