#include "StatePublisher.h"

#include "wire/ListParts.h"

namespace muster {
namespace {

using wire::PartFlag;

/// Members who ask for the whole state again and again get no more than this part of the server's time.
constexpr int WholeStateShare = 20;

std::vector<SessionId> among(std::vector<SessionId> ids, const SharedState::Audience &audience)
{
    std::erase_if(ids, [&audience](SessionId id) { return !includes(audience, id); });
    return ids;
}

} // namespace

Instant StatePublisher::dueAt() const
{
    if (m_room.state.hasChanges())
        return m_context.now;
    return m_owed.empty() || m_room.state.revision() == 0 ? Never : m_nextWholeAt;
}

void StatePublisher::publish()
{
    if (m_room.state.hasChanges()) {
        std::vector<SessionId> following;
        for (const Member &member : m_room.members) {
            if (!member.plain && !m_owed.contains(member.id))
                following.push_back(member.id);
        }
        sendChanges(following);
    }
    if (dueAt() <= m_context.now)
        sendWhole();
}

/// What is for everyone goes last, and so ends the update for all.
void StatePublisher::sendChanges(const std::vector<SessionId> &to)
{
    SharedState::Updates updates = m_room.state.takeChanges(to);
    wire::StateUpdate common = std::move(updates.extract(updates.begin()).mapped());
    std::set<SessionId> told;
    for (auto &[audience, update] : updates) {
        const std::vector<SessionId> readers = among(to, audience);
        told.insert(readers.begin(), readers.end());
        send(std::move(update), PartFlag::More, readers);
    }
    if (common.changed.empty() && common.gone.empty())
        send({}, {}, std::vector(told.begin(), told.end()));
    else
        send(std::move(common), {}, to);
}

void StatePublisher::sendWhole()
{
    const Duration before = m_context.turn.spent;
    const std::vector<SessionId> to(m_owed.begin(), m_owed.end());
    m_owed.clear();
    m_budget.spend(std::ssize(m_room.state.entries()) * cost::Recipient);

    SharedState::Updates updates = m_room.state.whole(to);
    wire::StateUpdate common = std::move(updates.extract(updates.begin()).mapped());
    send(std::move(common), wire::PartFlags(PartFlag::Reset).setFlag(PartFlag::More, !updates.empty()), to);
    for (auto &[audience, update] : updates)
        send(std::move(update), PartFlag::More, among(to, audience));
    if (!updates.empty())
        send({}, {}, to);

    if (const Duration took = m_context.turn.spent - before; took > 50us && m_context.sharesTime)
        m_nextWholeAt = m_context.now + took * WholeStateShare;
}

void StatePublisher::send(wire::StateUpdate update, wire::PartFlags part, std::span<const SessionId> to)
{
    if (to.empty())
        return;
    update.part = part;
    update.room = m_room.id;
    update.serverMs = m_context.epochMs();
    const Size keys = std::ssize(update.changed) + std::ssize(update.gone);
    QByteArray packets;
    wire::appendInParts(packets, std::move(update));
    m_budget.spend(keys * cost::Recipient + cost::ofPacket(packets.size(), std::ssize(to)));
    m_context.output.deliverState(packets, to);
}

} // namespace muster
