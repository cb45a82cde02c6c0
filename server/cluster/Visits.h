#pragma once

#include "Visit.h"

#include <unordered_map>

namespace muster::cluster {

/// This node's sessions in the rooms of other nodes. A session in a local room has no Visit, and pays
/// nothing.
class Visits
{
public:
    Visits(const Context &context, const Directory &directory, Matchmaker &matchmaker)
        : m_context(context), m_directory(directory), m_matchmaker(matchmaker)
    {
    }

    // As in Neighbours.
    bool takeRequest(const Session &from, const wire::Frame &request, quint64 count);
    bool holdsUp(const Session &from, wire::PacketType type);
    bool take(SessionId id, Visit::Step step);

    void handle(NodeId from, const Audience &audience) { m_audiences[from] = audience.sessions; }
    void handle(NodeId from, const auto &answer)
    {
        change(answer.session, from, [&answer](Visit &visit) { visit.handle(answer); });
    }

    /// For a room event, after its Audience.
    void deliver(NodeId from, const wire::Frame &event);

    void forget(NodeId node);

    const std::unordered_map<SessionId, Visit> &all() const { return m_visits; }

private:
    /// Does nothing unless the session's visit is at, or waits for, `node`.
    void change(SessionId id, NodeId node, const std::function<void(Visit &)> &how);

    const Context &m_context;
    const Directory &m_directory;
    Matchmaker &m_matchmaker;
    std::unordered_map<SessionId, Visit> m_visits;
    std::map<NodeId, QList<SessionId>> m_audiences;
    std::map<SessionId, SessionId> m_heldUp; ///< Sessions, with the connection that waits for the visit.
};

} // namespace muster::cluster
