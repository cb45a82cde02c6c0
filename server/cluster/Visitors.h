#pragma once

#include "Context.h"
#include "Packets.h"

#include <set>

namespace muster::cluster {

/// The sessions of other nodes in this node's rooms. The rooms take them for guests like any other.
class Visitors
{
public:
    explicit Visitors(const Context &context) : m_context(context) {}

    void handle(NodeId from, const From &header) { m_origins[from].header = header; }
    void handle(NodeId from, const Knock &header) { m_origins[from].header = header; }
    void handle(NodeId from, const Presence &presence);
    void handle(NodeId from, const Departure &departure);
    void handle(NodeId from, const Sync &sync);

    /// For the client's packet after a From or a Knock.
    void handle(NodeId from, wire::PacketType type, const wire::RoomRequest &request);

    void forward(std::span<const SessionId> to, QByteArrayView packet);

    /// That node's sessions leave their rooms.
    void forget(NodeId node);

private:
    struct Origin {
        std::variant<From, Knock> header;
        QList<SessionId> audience; ///< As last sent.
        std::set<SessionId> members;
    };

    Refusal admit(Origin &origin, const Knock &knock, const wire::RoomRequest &request);

    const Context &m_context;
    std::map<NodeId, Origin> m_origins;
    std::vector<SessionId> m_sorted;
};

} // namespace muster::cluster
