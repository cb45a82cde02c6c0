#include "Visits.h"

namespace muster::cluster {

using namespace Qt::StringLiterals;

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
    else if (visit.heldBytes() > m_context.state.limits.maxBacklog)
        m_overflowed.insert(from.id);
    return true;
}

bool Visits::take(SessionId id, Visit::Step step)
{
    const auto found = m_visits.find(id);
    if (found == m_visits.end())
        return false;
    change(id, found->second.node(), [&step](Visit &visit) { visit.append(std::move(step)); });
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

void Visits::endOverflowed()
{
    for (const SessionId id : std::exchange(m_overflowed, {})) {
        if (Session *session = m_context.state.sessions.find(id))
            m_context.lifecycle.end(*session, CloseReason::SlowReader,
                                    u"Too many requests waited for another node"_s);
    }
}

void Visits::change(SessionId id, NodeId node, const std::function<void(Visit &)> &how)
{
    const auto found = m_visits.find(id);
    if (found == m_visits.end() || found->second.node() != node)
        return;
    how(found->second);
    if (found->second.node() == NoNode)
        m_visits.erase(found);
}

} // namespace muster::cluster
