#pragma once

#include "World.h"

#include <muster/RoomLogic.h>

namespace muster::simulation {

/// Room logic that relays every message, and in any hook may set a property, start or end a match, close or
/// throw.
class Whims final : public RoomLogic
{
public:
    static constexpr auto Mode = "whims";

    explicit Whims(World &world) : m_world(world) {}

private:
    void roomOpened() override
    {
        startTicks(700ms);
        meddle();
    }
    void memberJoined(const MemberInfo & /*member*/) override { meddle(); }
    void memberLeft(const MemberInfo & /*member*/, CloseReason /*reason*/) override { meddle(); }
    void awayChanged(const MemberInfo & /*member*/) override { meddle(); }
    void matchStarted() override { meddle(); }
    void matchEnded() override { meddle(); }
    void tick() override { meddle(); }
    Refusal messageReceived(RoomMessage message) override
    {
        relay(message);
        meddle();
        return Accepted;
    }

    void meddle()
    {
        if (!m_world.isStormy())
            return;
        const QByteArray value = QByteArray::number(m_world.bits());
        if (m_world.oneIn(8))
            setRoomProperty("whim", value);
        if (m_world.oneIn(8))
            setMemberProperty(members().value(0).id, "whim", value);
        if (m_world.oneIn(8))
            endMatch();
        if (m_world.oneIn(16))
            startMatch();
        if (m_world.oneIn(120))
            closeRoom();
        if (m_world.oneIn(60)) {
            ++m_world.tally["exceptions in room logic"];
            throw std::runtime_error("a whim");
        }
    }

    World &m_world;
};

} // namespace muster::simulation
