#pragma once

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
    Core(const Limits &limits, Random random, EventSink report)
        : m_state(limits, std::move(random), std::move(report))
    {
    }

    ClientConnection &open(std::unique_ptr<Link> link, const RemoteKey &remote, Instant now);
    void receive(ClientConnection &connection, QByteArrayView bytes, Instant now);
    static void drained(ClientConnection &connection) { connection.linkDrained(); }
    void lost(ClientConnection &connection, Instant now);

    /// The tick: expires what is silent, publishes what changed, and writes each link at most once.
    void endTurn(Instant now);
    Instant nextDeadline() const;

    /// Says Goodbye to every connection and ends every session.
    void shutDown(Instant now);

    /// While on, sessions are pinged even when not silent, so that their round trips are known.
    void setMeasuringRoundTrips(bool on) { m_state.measuringRoundTrips = on; }

    const CoreState &state() const { return m_state; }

private:
    void attend(ClientConnection &connection);
    void keepAlive(ClientConnection &connection);

    CoreState m_state;
    Lifecycle m_lifecycle{m_state};
    Door m_door{m_state, m_lifecycle};
    PacketHandler m_packets{m_state, m_lifecycle, m_door};
};

} // namespace muster
