#include "Visitors.h"

namespace muster::cluster {
namespace {

Guest guestOf(const From &header)
{
    return {.id = header.session};
}

Guest guestOf(const Knock &knock)
{
    Guest guest{.id = knock.session, .name = knock.name, .subject = knock.subject, .plain = knock.plain};
    std::copy_n(knock.address.begin(), qMin(knock.address.size(), std::ssize(guest.address)),
                guest.address.begin());
    return guest;
}

Guest guestOf(const std::variant<From, Knock> &header)
{
    return std::visit([](const auto &typed) { return guestOf(typed); }, header);
}

} // namespace

// Taking turns

void Visitors::request(NodeId from, const wire::Frame &frame)
{
    const Header &header = m_origins[from].header;
    arrive(guestOf(header).id,
           Request{header, QByteArray::fromRawData(frame.bytes.data(), frame.bytes.size())});
}

void Visitors::arrive(SessionId id, Step step)
{
    if (!m_waiting.contains(id)) {
        if (takeIfAdmitted(id, step))
            return;
        m_context.peers.send(nodeOf(id), Congested{id, true});
    }
    if (auto *request = std::get_if<Request>(&step))
        request->packet.detach();
    m_waiting[id].push_back(std::move(step));
}

void Visitors::serveWaiting(SessionId id)
{
    const auto found = m_waiting.find(id);
    if (found == m_waiting.end())
        return;
    for (std::deque<Step> &steps = found->second; !steps.empty(); steps.pop_front()) {
        if (!takeIfAdmitted(id, steps.front()))
            return;
    }
    m_waiting.erase(found);
    m_context.peers.send(nodeOf(id), Congested{id, false});
}

bool Visitors::takeIfAdmitted(SessionId id, const Step &step)
{
    RoomManager &rooms = m_context.state.rooms;
    RoomLoad load;
    if (const auto *request = std::get_if<Request>(&step))
        load = rooms.loadFor(guestOf(request->header), wire::frameAt(request->packet.constData()));
    else if (const auto *presence = std::get_if<Presence>(&step); presence && !presence->away)
        load = rooms.loadFor({.id = id});
    // The session's own node has weighed what its requests cost outside the room.
    if (!m_context.state.scheduler.admits(id, {}, load))
        return false;
    rooms.turn().spent += cost::Packet;
    std::visit([this](const auto &each) { this->take(each); }, step);
    return true;
}

// Steps

void Visitors::take(const Request &request)
{
    const wire::Frame frame = wire::frameAt(request.packet.constData());
    const auto [id, count] = std::visit(
        [](const auto &header) { return std::pair(header.session, header.count); }, request.header);
    Refusal refusal;
    wire::dispatch<wire::RoomRequest>(frame, [&, id = id](const auto &typed) {
        const Knock *knock = std::get_if<Knock>(&request.header);
        refusal = knock ? this->admit(*knock, typed) : m_context.state.rooms.handle({.id = id}, typed);
    });
    if (refusal)
        m_context.peers.send(nodeOf(id), Refused{id, frame.type, *refusal, count});
}

void Visitors::take(const Presence &presence)
{
    m_context.state.rooms.setAway(presence.session, presence.away);
}

void Visitors::take(const Departure &departure)
{
    m_origins[nodeOf(departure.session)].members.erase(departure.session);
    m_context.state.rooms.sessionEnded(departure.session, departure.reason);
}

void Visitors::take(const Sync &sync)
{
    if (m_context.state.rooms.roomOf(sync.session) == RoomId{})
        m_origins[nodeOf(sync.session)].members.erase(sync.session);
    m_context.peers.send(nodeOf(sync.session), Synced{sync.session});
}

Refusal Visitors::admit(const Knock &knock, const wire::RoomRequest &request)
{
    const Guest guest = guestOf(knock);
    RoomManager &rooms = m_context.state.rooms;
    // Another node can give it a match that will not be cut short.
    if (rooms.isDraining() && std::holds_alternative<wire::QuickMatch>(request))
        return ErrorCode::Unavailable;
    if (!knock.mayCreate && rooms.wouldCreateFor(guest, request))
        return ErrorCode::NotFound;
    const Refusal refusal = rooms.handle(guest, request);
    if (!refusal)
        m_origins[nodeOf(guest.id)].members.insert(guest.id);
    return refusal;
}

// Events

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
    std::erase_if(m_waiting, [node](const auto &waiting) { return nodeOf(waiting.first) == node; });
    const auto origin = m_origins.extract(node);
    if (!origin)
        return;
    for (const SessionId id : origin.mapped().members)
        m_context.state.rooms.sessionEnded(id, CloseReason::LinkLost);
}

} // namespace muster::cluster
