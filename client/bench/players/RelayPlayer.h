#pragma once

#include "players/Player.h"
#include "relay/Protocol.h"
#include "wire/PacketReader.h"

namespace muster::bench {

/// A client of muster-bare-relay.
class RelayPlayer final : public Player
{
public:
    using Player::Player;

    void enter(const Place &place) override;
    void send(QByteArrayView payload) override;
    void ping() override;

private:
    void receive(QByteArrayView bytes, Instant now) override;

    wire::PacketReader m_reader;
};

} // namespace muster::bench
