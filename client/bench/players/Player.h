#pragma once

#include "net/Loop.h"
#include "util/Result.h"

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
    virtual void onMessage(int player, QByteArrayView payload, Instant now) = 0;
    virtual void onRosterUpdate(int player, QByteArrayView body) = 0;
};

/// What the players of one crowd share.
struct Stage {
    Audience &audience;
    Loop loop;
    QByteArray scratch; ///< For encoding one packet.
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
    virtual void send(QByteArrayView payload) = 0;
    virtual void ping() = 0;
    virtual void leave();

    bool isLinked() const { return m_stream != nullptr; }
    /// Drops the link without a word, and whatever was still on its way.
    void cutLink();
    void flush() final;

protected:
    virtual void receive(QByteArrayView bytes, Instant now) = 0;
    virtual void linkEnded(const QString &problem);

    void openLink(QByteArrayView greeting);
    void write(QByteArrayView bytes);

    Stage &stage() const { return m_stage; }
    int index() const { return m_index; }

private:
    void read() final;

    Stage &m_stage;
    int m_index;
    std::unique_ptr<Stream> m_stream;
    QByteArray m_unsent;
};

} // namespace muster::bench
