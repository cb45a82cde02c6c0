#include "RoomManager.h"

#include "RoomCode.h"
#include "wire/Codec.h"

namespace muster {
namespace {

template <typename T, typename... Options>
constexpr bool isOneOf = (std::is_same_v<T, Options> || ...);

template <typename Set>
void setMembership(Set &set, const typename Set::key_type &key, bool member)
{
    if (member)
        set.insert(key);
    else
        set.erase(key);
}

} // namespace

/// For a change that seldom alters how the room is listed. It may destroy the room.
void RoomManager::change(Room &room, const auto &how)
{
    const auto listed = [&room] {
        return std::tuple(room.players(), room.isPlaying(), room.isOpen(), room.seatHold());
    };
    const auto before = listed();
    how();
    if (listed() != before || room.isOver() || (room.runner() && room.runner()->hasKicks()))
        settle(room);
    else
        room.setAlarm();
}

Refusal RoomManager::handle(const SessionInfo &session, const wire::RoomRequest &request)
{
    m_context.explanation.clear();
    const auto found = m_roomOfSession.find(session.id);
    Room *room = found == m_roomOfSession.end() ? nullptr : found->second;

    const auto route = [&]<typename Request>(const Request &typed) -> Refusal {
        using namespace wire;
        if constexpr (isOneOf<Request, CreateRoom, JoinRoom, QuickMatch>) {
            return room ? ErrorCode::AlreadyInRoom : enter(session, typed);
        } else if (!room) {
            return ErrorCode::NotInRoom;
        } else if constexpr (isOneOf<Request, LeaveRoom>) {
            room->tell(session.id, RoomLeft{room->id()});
            depart(session.id, *room, CloseReason::Leaving);
            return {};
        } else if (isOneOf<Request, Send> && !room->runner()) {
            const Refusal refusal = room->handle(session.id, typed);
            room->chargeFor(session.id);
            return refusal;
        } else {
            Refusal refusal;
            this->change(*room, [&] {
                refusal = room->handle(session.id, typed);
                room->chargeFor(session.id);
                if constexpr (isOneOf<Request, KickMember>) {
                    if (!refusal)
                        m_roomOfSession.erase(typed.member);
                }
            });
            return refusal;
        }
    };
    return std::visit(route, request);
}

std::optional<std::string> RoomManager::takeExplanation()
{
    return m_context.explanation.empty() ? std::nullopt
                                         : std::optional(std::exchange(m_context.explanation, {}));
}

RoomLoad RoomManager::loadFor(const SessionInfo &session, const wire::Frame &request)
{
    if (const auto found = m_roomOfSession.find(session.id); found != m_roomOfSession.end())
        return found->second->loadFor(session.id);

    const Room *room = nullptr;
    bool spectate = false;
    wire::dispatch<std::variant<wire::JoinRoom>>(request, [&](const wire::JoinRoom &join) {
        room = find(join);
        spectate = join.spectate;
    });
    wire::dispatch<std::variant<wire::QuickMatch>>(request, [&](const wire::QuickMatch &match) {
        room = findOpen(session, {match.mode, match.seats});
    });
    return room ? room->loadForEntering(spectate) : RoomLoad();
}

void RoomManager::sessionEnded(SessionId id, CloseReason reason)
{
    if (const auto found = m_roomOfSession.find(id); found != m_roomOfSession.end())
        depart(id, *found->second, reason);
}

void RoomManager::setAway(SessionId id, bool away, bool keepsRole)
{
    if (const auto found = m_roomOfSession.find(id); found != m_roomOfSession.end()) {
        Room &room = *found->second;
        change(room, [&] { room.setAway(id, away, keepsRole); });
    }
}

void RoomManager::rejoin(SessionId id)
{
    if (const auto found = m_roomOfSession.find(id); found != m_roomOfSession.end()) {
        Room &room = *found->second;
        change(room, [&] { room.rejoin(id); });
    }
}

Duration RoomManager::seatHoldOf(SessionId id) const
{
    const auto found = m_roomOfSession.find(id);
    return found == m_roomOfSession.end() ? 0s : found->second->seatHold();
}

void RoomManager::restore(Journal &journal, StoredRooms stored)
{
    m_context.journal = &journal;
    while (!stored.all.empty()) {
        auto next = stored.all.extract(stored.all.begin());
        Room &room = m_rooms.try_emplace(next.key(), m_context, std::move(next.mapped())).first->second;
        m_roomOfCode.emplace(room.code(), &room);
        for (const Member &member : room.members())
            m_roomOfSession.emplace(member.id, &room);
        if (room.runner() && room.runner()->isLostToRestart()) {
            reindex(room);
            dissolve(room, CloseReason::Shutdown, "The server has restarted, and this game cannot go on");
        } else {
            settle(room);
        }
    }
}

bool RoomManager::record()
{
    const bool anyAreDue = !m_context.unrecorded.empty();
    while (!m_context.unrecorded.empty()) {
        const RoomId id = *m_context.unrecorded.begin();
        if (Room &room = m_rooms.at(id); room.runner())
            change(room, [&room] { room.runner()->save(); }); // If that throws, the room ends.
        if (m_context.unrecorded.erase(id) > 0)
            m_rooms.at(id).recorder()->recordRest(m_rooms.at(id).runner());
    }
    return anyAreDue;
}

void RoomManager::recordAfresh(RoomId id)
{
    if (const auto found = m_rooms.find(id); found != m_rooms.end()) {
        found->second.recorder()->recordAfresh();
        found->second.recorder()->recordRest(found->second.runner());
    }
}

void RoomManager::resendState(SessionId id)
{
    if (const auto found = m_roomOfSession.find(id); found != m_roomOfSession.end()) {
        found->second->resendState(id);
        found->second->setAlarm();
    }
}

void RoomManager::tick()
{
    // Whoever has waited for a very slow hook is answered before the next one runs.
    if (std::exchange(m_hasOverrun, false))
        m_restsUntil = m_context.now + 5ms;
    std::ranges::move(m_context.mailbox->take(), std::back_inserter(m_letters));
    // They alternate, so that neither kind can keep the other waiting.
    while (!m_context.isTurnUsedUp() && nextTick() <= m_context.now) {
        m_lettersNext = !m_lettersNext;
        const bool alarmIsDue = m_context.alarms.next() <= m_context.now;
        m_letters.empty() || (alarmIsDue && !m_lettersNext) ? ringNext() : deliverNext();
        m_hasOverrun = m_context.sharesTime && m_context.turn.spent > 50ms;
    }
}

Instant RoomManager::nextTick() const
{
    return std::max(m_letters.empty() ? m_context.alarms.next() : m_context.now, m_restsUntil);
}

void RoomManager::ringNext()
{
    Room &room = m_rooms.at(*m_context.alarms.takeDue(m_context.now));
    change(room, [&room] { room.ring(); });
}

void RoomManager::deliverNext()
{
    const Mailbox::Letter letter = std::move(m_letters.front());
    m_letters.pop_front();
    // A poster may be holding the address of a room that has just ended.
    const std::shared_ptr<Mailbox::Address> address = letter.to.lock();
    if (const auto found = address ? m_rooms.find(address->room) : m_rooms.end(); found != m_rooms.end())
        change(found->second, [&] { found->second.runner()->run(letter.job); });
}

void RoomManager::drain()
{
    m_context.draining = true;
    for (const auto &[kind, id] : std::exchange(m_openToQuickMatch, {}))
        reindex(m_rooms.at(id));
}

void RoomManager::closeThoseWithLogic(CloseReason reason, bool sparesSaved)
{
    for (auto next = m_rooms.begin(); next != m_rooms.end();) {
        if (Room &room = (next++)->second; room.runner() && !(sparesSaved && room.runner()->save())) {
            room.runner()->close();
            reindex(room);
            dissolve(room, reason);
        }
    }
}

void RoomManager::countOnFrom(RoomId last, quint32 mask)
{
    m_lastId = quint32(last);
    m_idMask = mask;
}

bool RoomManager::wouldCreateFor(const SessionInfo &session, const wire::RoomRequest &request)
{
    const auto *quickMatch = std::get_if<wire::QuickMatch>(&request);
    return quickMatch && !findOpen(session, {quickMatch->mode, quickMatch->seats});
}

RoomId RoomManager::roomOf(SessionId id) const
{
    const auto found = m_roomOfSession.find(id);
    return found == m_roomOfSession.end() ? RoomId{} : found->second->id();
}

Refusal RoomManager::enter(const SessionInfo &session, const wire::CreateRoom &request)
{
    return create(session, request, true);
}

Refusal RoomManager::enter(const SessionInfo &session, const wire::JoinRoom &request)
{
    if (std::ssize(request.data) > wire::MaxDataBytes)
        return ErrorCode::Invalid;
    Room *room = find(request);
    const bool byCode = request.room == RoomId{};
    const bool guessing = byCode || (room && room->flags().testFlag(RoomFlag::HasPassword));
    // Ahead of every other answer, each of which would tell whether the guess was right.
    if (guessing && !m_guesses.allows(session.address, m_context.now))
        return ErrorCode::TooManyTries;

    const Refusal refusal =
        room ? room->refusalFor(session, request.password, request.spectate) : ErrorCode::NotFound;
    if (refusal == ErrorCode::WrongPassword || (byCode && !room))
        m_guesses.spend(session.address, m_context.now);
    return refusal ? refusal : seat(session, *room, request.spectate, false, request.data);
}

Refusal RoomManager::enter(const SessionInfo &session, const wire::QuickMatch &request)
{
    Room *room = findOpen(session, {request.mode, request.seats});
    // One whom a room's logic turns away may be welcome in a new room.
    if (room && !seat(session, *room, false, false, {}))
        return Accepted;
    return create(session, {.seats = request.seats, .mode = request.mode}, false);
}

Refusal RoomManager::refusalToCreate(const wire::CreateRoom &setup) const
{
    if (!Room::isValid(setup))
        return ErrorCode::Invalid;
    if (m_context.onlyKnownModes && !m_context.modes.contains(toQString(setup.mode)))
        return ErrorCode::NotFound;
    return m_context.draining ? Refusal(ErrorCode::Unavailable) : Refusal();
}

Refusal RoomManager::create(const SessionInfo &session, const wire::CreateRoom &setup, bool answersCreated)
{
    if (const Refusal refusal = refusalToCreate(setup))
        return refusal;
    do
        m_lastId = (m_lastId & ~m_idMask) | ((m_lastId + 1) & m_idMask);
    while (m_lastId == 0 || m_rooms.contains(RoomId{m_lastId}));
    std::string code;
    do
        code = makeRoomCode(m_context.random());
    while (m_roomOfCode.contains(code) || m_context.output.isCodeTaken(code));

    const RoomId id{m_lastId};
    Room &room = m_rooms.try_emplace(id, m_context, id, code, setup).first->second;
    m_roomOfCode.emplace(code, &room);
    // A CreateRoom may carry data, and so tells nothing of what a quick match gets.
    if (room.runner() && !answersCreated)
        m_fixedSeats[{setup.mode, setup.seats}] = room.setup().seats;
    return seat(session, room, setup.spectate && !session.plain, answersCreated, setup.data);
}

Room *RoomManager::find(const wire::JoinRoom &request)
{
    m_context.turn.spent += cost::Listing + std::ssize(request.code) * cost::Character;
    if (request.room == RoomId{}) {
        const auto found = m_roomOfCode.find(normalizedRoomCode(request.code));
        return found == m_roomOfCode.end() ? nullptr : found->second;
    }
    const auto found = m_rooms.find(request.room);
    return found == m_rooms.end() || found->second.flags().testFlag(RoomFlag::Private) ? nullptr
                                                                                       : &found->second;
}

Room *RoomManager::findOpen(const SessionInfo &session, Kind kind)
{
    if (const auto fixed = m_fixedSeats.find(kind); fixed != m_fixedSeats.end())
        kind.second = fixed->second;
    auto open = m_openToQuickMatch.lower_bound({kind, RoomId{}});
    for (; open != m_openToQuickMatch.end() && open->first == kind; ++open) {
        m_context.turn.spent += cost::Packet;
        if (Room &room = m_rooms.at(open->second); !room.refusalFor(session, {}, false))
            return &room;
    }
    return nullptr;
}

/// May destroy the room.
Refusal RoomManager::seat(const SessionInfo &session, Room &room, bool spectate, bool creates, ByteView data)
{
    const Refusal refusal = room.logicsRefusalFor(session, spectate, creates, data);
    std::string explanation = std::move(m_context.explanation); // Later hooks must not change it.
    if (!refusal) {
        m_roomOfSession.emplace(session.id, &room);
        room.enter(session, spectate, creates);
    }
    settle(room);
    m_context.explanation = std::move(explanation);
    return refusal;
}

void RoomManager::depart(SessionId id, Room &room, CloseReason reason)
{
    m_roomOfSession.erase(id);
    room.depart({id, reason});
    settle(room);
}

/// Follows a change to the room, and may destroy it.
void RoomManager::settle(Room &room)
{
    LogicRunner *runner = room.runner();
    while (const auto kick = runner ? runner->takeKick() : std::nullopt) {
        if (room.find(kick->first)) {
            m_roomOfSession.erase(kick->first);
            room.kick(kick->first, kick->second);
        }
    }
    reindex(room);
    if (room.isOver())
        dissolve(room, runner && runner->hasFailed() ? CloseReason::LogicFailed : CloseReason::Leaving);
    else
        room.setAlarm();
}

void RoomManager::reindex(Room &room)
{
    room.budget().spend(cost::Listing);
    const wire::RoomEntry entry = room.entry();
    const bool lives = !room.isOver();
    const bool anyoneMayJoin = !entry.flags.testAnyFlags({RoomFlag::Private, RoomFlag::HasPassword});
    setMembership(m_playing, entry.id, lives && entry.flags.testFlag(RoomFlag::Playing));
    const bool open = lives && anyoneMayJoin && room.isOpen();
    setMembership(m_openToQuickMatch, {{entry.mode, entry.seats}, entry.id}, open);
    if (lives)
        m_context.output.list({entry, room.code(), open, room.seatHold()});
    else
        m_context.output.unlist(entry.id);
}

void RoomManager::dissolve(Room &room, CloseReason reason, const std::optional<std::string> &text)
{
    if (room.runner() && room.isPlaying())
        room.endMatch();
    if (room.runner())
        room.publishState(); // A match's result may be the last that its logic has set.
    while (!room.members().empty()) {
        const SessionId member = room.members().back().id;
        m_roomOfSession.erase(member);
        room.remove({member, reason, text});
    }
    if (m_context.journal) {
        m_context.journal->add(saved::RoomEnded{room.id()});
        m_context.unrecorded.erase(room.id());
    }
    m_roomOfCode.erase(room.code());
    m_rooms.erase(room.id());
}

} // namespace muster
