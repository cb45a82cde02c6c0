#pragma once

#include "players/Player.h"
#include "wire/ConnectionPackets.h"
#include "wire/PacketReader.h"
#include "wire/ReceiveCounter.h"
#include "wire/ReplayLog.h"

namespace muster::bench {

/// A version 2 session that acknowledges, answers pings and can resume. Unlike the SDK it does not pace
/// itself, since finding the server's limits is its job. Its rooms are private, so no real player joins them.
class MusterPlayer final : public Player
{
public:
    using Player::Player;

    void enter(const Place &place) override;
    void send(QByteArrayView payload) override;
    void ping() override;
    void leave() override;

    /// Comes back after cutLink(). What send() was given in between is sent then.
    void resume();

    SessionId sessionId() const { return m_terms.sessionId; }

private:
    enum class Phase { Greeting, Resuming, Live, Leaving };

    void receive(QByteArrayView bytes, Instant now) override;
    void linkEnded(const QString &problem) override;
    void wake(Instant now) override;

    void greet(const wire::Hello &hello, Phase phase);
    void sendCounted(const auto &packet);
    void sendUnsent();
    void handleCounted(const wire::Frame &frame, Instant now);
    void handleUncounted(const wire::Frame &frame);
    void accept(const wire::HelloAck &terms);
    void acknowledgeIfDue(Instant now);

    wire::PacketReader m_reader;
    wire::ReceiveCounter m_received;
    wire::ReplayLog m_log;
    Phase m_phase = Phase::Greeting;
    bool m_alarmSet = false;
    wire::HelloAck m_terms;
    QString m_roomCode;
};

} // namespace muster::bench
