#pragma once

#include "players/Player.h"
#include "relay/RelayPackets.h"
#include "wire/PacketReader.h"

namespace muster::bench {

/// A client of muster-bare-relay.
class RelayPlayer final : public BarePlayer
{
public:
    using BarePlayer::BarePlayer;

    void enter(const Place &place) override;
    void send(ByteView payload) override;
    void ping() override;

private:
    void receive(ByteView bytes, Instant now) override;

    wire::PacketReader m_reader;
};

} // namespace muster::bench
