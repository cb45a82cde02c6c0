#include "FourInARow.h"

namespace four {

using namespace std::chrono_literals;
using muster::ErrorCode;

constexpr int SecondsPerMove = 60;

void FourInARow::matchStarted()
{
    m_board = {};
    setRoomProperty("winner", {});
    setRoomProperty("board", m_board.cells());
    giveTurnTo(room().match % 2 == 1 ? 0 : 1);
}

muster::Refusal FourInARow::messageReceived(muster::RoomMessage move)
{
    if (!room().playing)
        return ErrorCode::WrongPhase;
    if (move.from != playerAt(m_turn))
        return ErrorCode::NotAllowed;
    if (move.payload.size() != 1 || !m_board.drop(move.payload.front() - '0', m_turn == 0 ? 'r' : 'y'))
        return ErrorCode::Invalid;

    setRoomProperty("board", m_board.cells());
    if (m_board.isWon())
        finish(move.from);
    else if (m_board.isFull())
        finish(0);
    else
        giveTurnTo(1 - m_turn);
    return muster::Accepted;
}

void FourInARow::giveTurnTo(int seat)
{
    m_turn = seat;
    m_secondsLeft = SecondsPerMove;
    setRoomProperty("turn", QByteArray::number(playerAt(seat)));
    send(QByteArray::number(m_secondsLeft));
    startTicks(1s);
}

void FourInARow::tick()
{
    if (--m_secondsLeft > 0)
        send(QByteArray::number(m_secondsLeft));
    else
        finish(playerAt(1 - m_turn));
}

void FourInARow::memberLeft(const muster::MemberInfo &member, muster::CloseReason /*reason*/)
{
    if (room().playing && !member.isSpectator())
        finish(members().first().id);
}

void FourInARow::finish(quint64 winner)
{
    stopTicks();
    setRoomProperty("turn", {});
    setRoomProperty("winner", QByteArray::number(winner));
    endMatch();
}

} // namespace four
