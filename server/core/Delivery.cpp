#include "Delivery.h"

#include "SessionManager.h"
#include "lists/Lists.h"
#include "wire/ConnectionPackets.h"

#include <queue>

namespace muster {

void Delivery::deliver(const wire::RoomEvent &event, std::span<const SessionId> to, SessionId except)
{
    const auto encode = [this](const auto &packet) {
        wire::encodeInto(m_encoded, packet);
        return packet.type;
    };
    const wire::PacketType type = std::visit(encode, event);
    queueForEach({type, m_encoded}, to, except);
    if (!m_elsewhere.empty())
        m_neighbours->forward(m_elsewhere, m_encoded);
}

void Delivery::deliver(const wire::Frame &event, std::span<const SessionId> to)
{
    queueForEach(event, to, {});
}

/// Leaves those who are not here in m_elsewhere.
void Delivery::queueForEach(const wire::Frame &event, std::span<const SessionId> to, SessionId except)
{
    const bool forPlainToo = wire::reachesPlainSessions(event.type);
    m_elsewhere.clear();
    for (const SessionId id : to) {
        if (id == except)
            continue;
        Session *session = m_sessions.find(id);
        if (!session)
            m_elsewhere.push_back(id);
        else if (forPlainToo || !session->plain)
            queue(*session, event.bytes);
    }
}

void Delivery::list(const RoomListing &room)
{
    m_lists.setRoom(room.entry);
    m_neighbours->roomChanged(room);
}

void Delivery::unlist(RoomId room)
{
    m_lists.removeRoom(room);
    m_neighbours->roomEnded(room);
}

void Delivery::refuse(Session &session, wire::PacketType request, ErrorCode code, quint64 count)
{
    wire::encodeInto(m_encoded,
                     wire::Error{request, code, session.plain ? std::nullopt : std::optional(count)});
    queue(session, m_encoded);
}

void Delivery::queue(Session &session, QByteArrayView packet)
{
    if (session.overflowed)
        return;
    if (session.plain) {
        session.connection->sendBytes(packet);
    } else {
        session.sent.append(packet);
        if (session.connection)
            session.connection->scheduleWrite();
    }
    recount(session);
}

void Delivery::recount(Session &session)
{
    const qsizetype backlog =
        session.sent.unacknowledgedBytes() + (session.connection ? session.connection->backlog() : 0);
    m_totalBacklog += backlog - std::exchange(session.backlog, backlog);
    if (backlog > m_limits.maxBacklog && !std::exchange(session.overflowed, true))
        m_overflowed.push_back(session.id);
}

std::vector<SessionId> Delivery::takeOverflowed()
{
    return m_overflowed.empty() ? largestBacklogs() : std::exchange(m_overflowed, {});
}

/// The fewest sessions whose end brings the total within its limit.
std::vector<SessionId> Delivery::largestBacklogs() const
{
    std::priority_queue<std::pair<qsizetype, SessionId>> backlogs;
    for (const auto &[id, session] : m_sessions.all())
        backlogs.emplace(session.backlog, id);

    std::vector<SessionId> largest;
    for (qint64 excess = m_totalBacklog - m_limits.maxTotalBacklog; excess > 0; backlogs.pop()) {
        excess -= backlogs.top().first;
        largest.push_back(backlogs.top().second);
    }
    return largest;
}

} // namespace muster
