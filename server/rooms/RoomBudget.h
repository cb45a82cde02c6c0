#pragma once

#include "RoomContext.h"
#include "wire/TokenBucket.h"

#include <vector>

namespace muster {

/// When a room can take a request from one of its seats. As it stands, it is for a request to no room.
struct RoomLoad {
    RoomId room{};
    quint16 seat = 0;
    Instant busyUntil;
    Instant seatFreeAt;
};

/// What a room has lately cost the server in work, and its members in bytes. Bytes are counted by seat, with
/// all spectators as one, so that coming back as a new session brings no new allowance.
class RoomBudget
{
public:
    /// A screen has an allowance of its own, like a player.
    static constexpr quint16 ScreenSeat = SpectatorSeat - 1;

    RoomBudget(RoomContext &context, quint16 seats) : m_context(context) { setSeats(seats); }
    void setSeats(quint16 seats) { m_seats.resize(seats + 2U); }

    void spend(Duration cost)
    {
        m_context.turn.spent += cost;
        m_work.spend(cost, m_context.turn);
    }

    Instant busyUntil() const { return m_work.busyUntil(); }

    /// Bytes for the backlog of each member. They go to the seat that is charged next.
    void count(qsizetype bytes) { m_uncharged += bytes; }
    void charge(quint16 seat)
    {
        m_seats[indexOf(seat)].spend(rateOf(seat), double(std::exchange(m_uncharged, 0)), m_context.now);
    }

    RoomLoad loadOf(RoomId room, quint16 seat) const
    {
        return {room, seat, m_work.busyUntil(), m_seats[indexOf(seat)].availableAt(rateOf(seat), 0)};
    }

private:
    std::size_t indexOf(quint16 seat) const
    {
        return seat < ScreenSeat ? std::min<std::size_t>(seat, m_seats.size() - 3)
                                 : m_seats.size() - 1 - (SpectatorSeat - seat);
    }
    Rate rateOf(quint16 seat) const
    {
        constexpr int SpectatorShare = 8;
        const Rate player = m_context.seatRate;
        return seat != SpectatorSeat ? player
                                     : Rate{player.perSecond / SpectatorShare, player.burst * SpectatorShare};
    }

    RoomContext &m_context;
    WorkAccount m_work;
    std::vector<TokenBucket> m_seats;
    qsizetype m_uncharged = 0;
};

} // namespace muster
