#pragma once

#include "players/Player.h"

namespace muster::bench {

/// A client of nats-server: a room is a subject, and no one hears their own messages.
class NatsPlayer final : public BarePlayer
{
public:
    using BarePlayer::BarePlayer;

    void enter(const Place &place) override;
    void send(ByteView payload) override;
    void ping() override;

private:
    void receive(ByteView bytes, Instant now) override;

    /// The size of the first operation in `bytes`, or 0 if it has not arrived whole.
    qsizetype handleOperation(QByteArrayView bytes, Instant now);
    void handleControl(QByteArrayView line);

    QByteArray m_subject;
    QByteArray m_held; ///< The start of an operation.
};

} // namespace muster::bench
