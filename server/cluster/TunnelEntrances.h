#pragma once

#include "Context.h"
#include "TunnelPackets.h"
#include "wire/PacketReader.h"

#include <set>

namespace muster::cluster {

/// Local connections that have resumed sessions of other nodes. Everything about such a session, from its
/// token to its heartbeat, stays with its own node.
class TunnelEntrances
{
public:
    explicit TunnelEntrances(const Context &context) : m_context(context) {}

    // As in RemoteNodes.
    bool takeResume(ClientConnection &connection, const wire::Hello &hello, SessionId id);
    void send(SessionId tunnel, ByteView bytes);
    void ended(SessionId tunnel);

    void handle(const TunnelDown &down);
    void handle(const ExitClosed &closed);
    void handle(const TunnelReading &reading);
    void forget(NodeId node);

    /// Lets more come for the clients that have taken what they were sent.
    void giveCredit();

private:
    struct Entrance {
        ClientConnection *connection = nullptr;
        NodeId node = NoNode;
        wire::PacketReader reader{}; ///< Only whole packets go on, so that a Goodbye can always follow.
        qsizetype uncredited = 0;
    };

    void sendBack(ClientConnection &connection, NodeId node);

    const Context &m_context;
    std::map<SessionId, Entrance> m_entrances;
    std::set<SessionId> m_owedCredit;
};

} // namespace muster::cluster
