#pragma once

#include "Board.h"

#include <muster/RoomLogic.h>

namespace four {

class FourInARow : public muster::RoomLogic
{
    bool allowsMatchStart() const override { return room().seats == 2 && room().players == 2; }
    bool allowsInterruption() const override { return false; } // Or a losing host would call it off.

    void matchStarted() override;
    muster::Refusal messageReceived(muster::RoomMessage move) override;
    void tick() override;
    void memberLeft(const muster::MemberInfo &member, muster::CloseReason reason) override;

    quint64 playerAt(int seat) const { return members().at(seat).id; }
    void giveTurnTo(int seat);
    void finish(quint64 winner);

    Board m_board;
    int m_turn = 0;
    int m_secondsLeft = 0;
};

} // namespace four
