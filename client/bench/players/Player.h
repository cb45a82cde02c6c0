#pragma once

#include "net/Loop.h"
#include "text/Result.h"

#include <QByteArray>

namespace muster::bench {

class Player;

/// Hears what happens to players.
class Audience
{
public:
    virtual ~Audience() = default;

    /// The answer to enter(), ping(), leave() or a resume has come.
    virtual void onAnswered() = 0;
    virtual void onMessage(int player, ByteView payload, Instant now) = 0;
    virtual void onRosterUpdate(int player, ByteView body) = 0;
};

/// What the players of one pool share.
struct Stage {
    Audience &audience;
    Loop loop;
    std::string mode;
    qint64 deliveries = 0; ///< Messages and state updates.
    std::string scratch;   ///< For encoding one packet.
    qint64 bytesReceived = 0;
};

/// Where a player goes on entering.
struct Place {
    int room = 0;
    int seats = 0;                   ///< 0 stays outside all rooms.
    const Player *founder = nullptr; ///< Who made the room, on the same kind of server; none makes it.
    bool watchesRoster = false;
};

/// One simulated player. Subclasses speak one kind of server's protocol, and throw Failure when refused.
class Player : public Loop::Handler
{
public:
    Player(Stage &stage, int index) : m_stage(stage), m_index(index) {}

    virtual void enter(const Place &place) = 0;
    /// To the others in its room.
    virtual void send(ByteView payload) = 0;
    virtual void ping() = 0;
    virtual void leave() = 0;

    virtual bool isLinked() const = 0;
    /// Drops the link without a word, and whatever was still on its way.
    virtual void vanish() = 0;

protected:
    Stage &stage() const { return m_stage; }
    int index() const { return m_index; }

private:
    Stage &m_stage;
    int m_index;
};

/// One whose session is its link.
class BarePlayer : public Player
{
public:
    using Player::Player;

    void leave() final;
    bool isLinked() const final { return m_link != nullptr; }
    void vanish() final;
    void flush() final;

protected:
    virtual void receive(ByteView bytes, Instant now) = 0;

    void openLink(ByteView greeting);
    void write(ByteView bytes);

private:
    void read() final;

    std::unique_ptr<Transport> m_link;
    std::string m_unsent;
};

} // namespace muster::bench
