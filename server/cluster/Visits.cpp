#include "Visits.h"

namespace muster::cluster {

bool Visits::takeRequest(const Session &from, const wire::Frame &request, quint64 count)
{
    auto found = m_visits.find(from.id);
    if (found == m_visits.end()) {
        if (!Visit::seeksRoom(request.type))
            return false;
        found = m_visits.try_emplace(from.id, m_context, m_directory, m_matchmaker, from).first;
    }
    Visit &visit = found->second;
    visit.request(request, count);
    if (visit.node() == NoNode)
        m_visits.erase(found);
    return true;
}

bool Visits::holdsUp(const Session &from, wire::PacketType type)
{
    // The SDKs take a Pong to mean that no earlier request can still be refused.
    const bool isBarrier = type == wire::Ping::type && !from.plain;
    const auto found = isBarrier || wire::isCounted(type) ? m_visits.find(from.id) : m_visits.end();
    if (found == m_visits.end())
        return false;
    if (isBarrier)
        found->second.awaitAnswers();
    if (found->second.takesRequests())
        return false;
    m_heldUp[from.id] = from.connection->welcomeId();
    return true;
}

bool Visits::take(SessionId id, Visit::Step step)
{
    const auto found = m_visits.find(id);
    if (found == m_visits.end())
        return false;
    change(id, found->second.node(), [&step](Visit &visit) { visit.append(step); });
    return true;
}

void Visits::deliver(NodeId from, const wire::Frame &event)
{
    const QList<SessionId> &audience = m_audiences[from];
    m_context.state.delivery.deliver(event, audience);
    wire::dispatch<std::variant<wire::RoomJoined>>(event, [&](const wire::RoomJoined &joined) {
        change(audience.value(0), from, [&joined](Visit &visit) { visit.entered(joined.room); });
    });
    if (event.type == wire::RoomLeft::type)
        change(audience.value(0), from, &Visit::left);
}

void Visits::forget(NodeId node)
{
    m_audiences.erase(node);
    std::set<SessionId> affected;
    for (const auto &[id, visit] : m_visits) {
        if (visit.node() == node)
            affected.insert(id);
    }
    for (const SessionId id : affected)
        change(id, node, &Visit::nodeLost);
}

void Visits::change(SessionId id, NodeId node, const std::function<void(Visit &)> &how)
{
    const auto found = m_visits.find(id);
    if (found == m_visits.end() || found->second.node() != node)
        return;
    how(found->second);
    const bool isOver = found->second.node() == NoNode;
    if (isOver || found->second.takesRequests()) {
        if (const auto heldUp = m_heldUp.extract(id))
            m_context.state.scheduler.wake(heldUp.mapped());
    }
    if (isOver)
        m_visits.erase(found);
}

} // namespace muster::cluster
