#pragma once

#include "Member.h"
#include "Referee.h"
#include "RoomBudget.h"

#include <set>
#include <vector>

namespace muster {

/// The rules of one room. Every `from` and `id` given to it must be a member's, except where a request names
/// one. A refused request changes nothing.
class Room
{
public:
    Room(RoomContext &context, RoomId id, QString code, wire::CreateRoom setup);
    Q_DISABLE_COPY_MOVE(Room)

    /// Why `guest` cannot come in, if it cannot.
    Refusal refusalFor(const Guest &guest, const QString &password, bool spectate) const;

    /// `creates` chooses between the answers RoomCreated and RoomJoined.
    void enter(const Guest &guest, bool spectate, bool creates);

    /// For a member who chose to leave or whose session ended. It is told nothing.
    void depart(SessionId id, CloseReason reason);

    /// For a member who is put out, and told so.
    void remove(SessionId id, CloseReason reason);

    void setAway(SessionId id, bool away);

    Refusal handle(SessionId from, const wire::Send &request);
    Refusal handle(SessionId from, const wire::Say &request);
    Refusal handle(SessionId from, const wire::Ready &request);
    Refusal handle(SessionId from, const wire::SetProperty &request);
    Refusal handle(SessionId from, const wire::KickMember &request);
    Refusal handle(SessionId from, const wire::StartMatch &request);
    Refusal handle(SessionId from, const wire::EndMatch &request);

    /// Follows each handle().
    void chargeFor(SessionId from) { m_budget.charge(member(from).seat); }

    /// For a request from a member, and for one to enter.
    RoomLoad loadFor(SessionId id) const { return m_budget.loadOf(m_id, find(id)->seat); }
    RoomLoad loadForEntering(bool spectate) const { return m_budget.loadOf(m_id, seatFor(spectate)); }
    RoomBudget &budget() { return m_budget; }

    void tell(SessionId id, const wire::RoomEvent &event) { post(event, {&id, 1}); }

    // What a granted request does, and the room's logic may do unasked.
    void relay(const wire::Message &message, SessionId to);
    bool setProperty(const wire::SetProperty &change); ///< False if it is too large.
    bool canStartMatch() const { return !m_playing && !m_context.draining && !isOver(); }
    void startMatch();
    void endMatch();

    /// Null unless the mode has logic.
    Referee *referee() { return m_referee.get(); }

    /// Whether the room must end: it has no player, or its logic has thrown or closed it.
    bool isOver() const { return m_players == 0 || (m_referee && m_referee->isDone()); }

    RoomId id() const { return m_id; }
    const QString &code() const { return m_code; }
    quint32 match() const { return m_match; }
    bool isPlaying() const { return m_playing; }
    quint64 seed() const { return m_seed; }
    quint32 revision() const { return m_revision; }
    quint16 players() const { return m_players; }
    RoomFlags flags() const;
    wire::RoomEntry entry() const;
    const Properties &properties() const { return m_properties; }
    const std::vector<Member> &members() const { return m_members; }
    const Member *find(SessionId id) const;
    MemberFlags flagsOf(const Member &member) const;
    wire::MemberChanged describe(const Member &member) const;

    /// Whether a new player would find a seat, and someone to play with.
    bool isOpen() const { return !refusalOfSeat() && m_host != SessionId{}; }

private:
    Member &member(SessionId id);
    bool takesPlayersNow() const { return !m_playing || m_setup.flags.testFlag(RoomFlag::LateJoin); }
    bool hasKicked(const Guest &guest) const;
    Refusal refusalOfSeat() const;
    quint16 seatFor(bool spectate) const;
    quint16 readyPlayers() const;

    qsizetype post(const wire::RoomEvent &event, std::span<const SessionId> to, SessionId except = {});
    void tellAll(const wire::RoomEvent &event, SessionId except = {});
    wire::MatchChanged describeMatch() const { return {m_match, m_playing, m_seed, m_revision}; }
    void showRoomTo(SessionId id);

    Member *fillVacantHostRole();
    bool logicAllowsStart() const { return !m_referee || m_referee->allowsMatchStart(); }
    bool logicAllowsInterruption() const { return !m_referee || m_referee->allowsInterruption(); }
    void clearReadyFlags();

    RoomContext &m_context;
    RoomId m_id;
    QString m_code;
    wire::CreateRoom m_setup;
    RoomBudget m_budget{m_context, m_setup.seats};
    std::vector<Member> m_members;     ///< Longest present first.
    std::vector<SessionId> m_audience; ///< The members' ids in the same order, packed for relaying.
    SessionId m_host{};                ///< 0 while no player is connected.
    quint16 m_players = 0;
    Properties m_properties{wire::MaxRoomPropertyBytes};
    quint32 m_revision = 1;
    quint32 m_match = 0;
    quint64 m_seed = 0;
    bool m_playing = false;
    std::set<SessionId> m_kickedSessions;
    std::set<QString> m_kickedSubjects;
    std::unique_ptr<Referee> m_referee;
};

} // namespace muster
