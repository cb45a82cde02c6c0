#pragma once

#include "Operator.h"
#include "PacketHandler.h"

namespace muster {

/// A whole server without sockets or clocks: it is handed links, bytes, time and randomness.
///
/// A turn is any number of open(), receive(), drained() and lost() calls, then one endTurn(). The next turn
/// must come by nextDeadline(). Links are written and destroyed only in endTurn(), and a ClientConnection is
/// valid for as long as its link exists.
class Core
{
public:
    Core(const Limits &limits, Random random, EventSink report, TicketCheck checkTicket = {})
        : m_state(limits, std::move(random), std::move(report), std::move(checkTicket))
    {
    }

    void setModes(RoomModes modes) { m_state.rooms.setModes(std::move(modes)); }

    ClientConnection &open(std::unique_ptr<Link> link, const RemoteKey &remote, Instant now);

    /// For a link that has had its Welcome from another node.
    ClientConnection &openForResume(std::unique_ptr<Link> link, const RemoteKey &remote, Instant now);

    void receive(ClientConnection &connection, QByteArrayView bytes, Instant now);
    static void drained(ClientConnection &connection) { connection.linkDrained(); }
    void lost(ClientConnection &connection, Instant now);

    /// The tick: serves who waits, expires what is silent, publishes what changed, and writes each link at
    /// most once.
    void endTurn(Instant now);
    Instant nextDeadline() const;

    void shutDown(Instant now) { operate(now).shutDown(); }

    /// For one command, as part of a turn.
    Operator operate(Instant now);

    const CoreState &state() const { return m_state; }

    /// For what becomes part of the core as its Neighbours.
    struct Inside {
        CoreState &state;
        Lifecycle &lifecycle;
    };
    Inside inside(Instant now);

    /// Comes before each input.
    void advanceTo(Instant now);

private:
    void serveWaiting(SessionId sender);
    ClientConnection &add(std::unique_ptr<Link> link, const RemoteKey &remote, Instant now);
    void attend(ClientConnection &connection);
    void keepAlive(ClientConnection &connection);

    bool m_turnIsOpen = false;
    CoreState m_state;
    Lifecycle m_lifecycle{m_state};
    Door m_door{m_state, m_lifecycle};
    PacketHandler m_packets{m_state, m_lifecycle, m_door};
};

} // namespace muster
