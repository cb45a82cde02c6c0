#include "Visitors.h"

namespace muster::cluster {

void Visitors::handle(NodeId /*from*/, const Presence &presence)
{
    m_context.state.rooms.setAway(presence.session, presence.away);
}

void Visitors::handle(NodeId from, const Departure &departure)
{
    m_origins[from].members.erase(departure.session);
    m_context.state.rooms.sessionEnded(departure.session, departure.reason);
}

void Visitors::handle(NodeId from, const Sync &sync)
{
    if (m_context.state.rooms.roomOf(sync.session) == RoomId{})
        m_origins[from].members.erase(sync.session);
    m_context.peers.send(from, Synced{sync.session});
}

void Visitors::handle(NodeId from, wire::PacketType type, const wire::RoomRequest &request)
{
    Origin &origin = m_origins[from];
    const From asker = std::visit(
        [](const auto &header) {
            return From{header.session, header.count};
        },
        origin.header);
    const Knock *knock = std::get_if<Knock>(&origin.header);
    const Refusal refusal =
        knock ? admit(origin, *knock, request) : m_context.state.rooms.handle({.id = asker.session}, request);
    if (refusal)
        m_context.peers.send(from, Refused{asker.session, type, *refusal, asker.count});
}

Refusal Visitors::admit(Origin &origin, const Knock &knock, const wire::RoomRequest &request)
{
    Guest guest{.id = knock.session, .name = knock.name, .subject = knock.subject, .plain = knock.plain};
    std::copy_n(knock.address.begin(), qMin(knock.address.size(), std::ssize(guest.address)),
                guest.address.begin());
    RoomManager &rooms = m_context.state.rooms;
    // No match would start in the room that it found here.
    if (rooms.isDraining() && std::holds_alternative<wire::QuickMatch>(request))
        return ErrorCode::Unavailable;
    if (!knock.mayCreate && rooms.wouldCreateFor(guest, request))
        return ErrorCode::NotFound;
    const Refusal refusal = rooms.handle(guest, request);
    if (!refusal)
        origin.members.insert(guest.id);
    return refusal;
}

void Visitors::forward(std::span<const SessionId> to, QByteArrayView packet)
{
    m_sorted.assign(to.begin(), to.end());
    std::ranges::sort(m_sorted);
    for (auto first = m_sorted.begin(), last = first; first != m_sorted.end(); first = last) {
        const NodeId node = nodeOf(*first);
        last = std::find_if(first, m_sorted.end(), [node](SessionId id) { return nodeOf(id) != node; });
        if (!m_context.peers.isLinked(node))
            continue;
        if (QList<SessionId> &audience = m_origins[node].audience;
            !std::equal(first, last, audience.cbegin(), audience.cend())) {
            audience.resize(last - first);
            std::copy(first, last, audience.begin());
            m_context.peers.send(node, Audience{audience});
        }
        m_context.peers.sendBytes(node, packet);
    }
}

void Visitors::forget(NodeId node)
{
    const auto origin = m_origins.extract(node);
    if (!origin)
        return;
    for (const SessionId id : origin.mapped().members)
        m_context.state.rooms.sessionEnded(id, CloseReason::LinkLost);
}

} // namespace muster::cluster
