#include "load/RosterViews.h"

#include "text/Result.h"
#include "wire/Codec.h"

namespace muster::bench {

void RosterViews::expect(SessionId session, bool listed)
{
    put(m_judged, session, true);
    put(m_expected, session, listed);
}

void RosterViews::apply(int watcher, ByteView body)
{
    const Change &change = decoded(body);
    View &view = m_views[watcher];
    if (change.part.testFlag(wire::PartFlag::Reset))
        view.listed.clear();
    view.listed = (view.listed ^ (view.listed & change.mentioned)) | change.listed;
    view.whole = !change.part.testFlag(wire::PartFlag::More);
}

bool RosterViews::agrees(int watcher) const
{
    const View &view = m_views[watcher];
    return view.whole && ((view.listed ^ m_expected) & m_judged).count(true) == 0;
}

void RosterViews::put(Sessions &sessions, SessionId session, bool member)
{
    auto slot = m_slots.constFind(session);
    if (slot == m_slots.cend())
        slot = m_slots.insert(session, m_slots.size());
    if (sessions.size() <= *slot)
        sessions.resize(m_slots.size());
    sessions.setBit(*slot, member);
}

const RosterViews::Change &RosterViews::decoded(ByteView body)
{
    constexpr qsizetype Remembered = 256;
    const auto known = m_changes.constFind(QByteArray::fromRawData(body.data(), body.size()));
    if (known != m_changes.cend())
        return *known;

    const std::optional<wire::RosterUpdate> update = wire::decode<wire::RosterUpdate>(body);
    if (!update)
        throw Failure{QStringLiteral("The server sent a malformed roster.")};
    Change change{update->part};
    for (const wire::RosterEntry &entry : update->changed)
        put(change.listed, entry.id, true);
    change.mentioned = change.listed;
    for (const SessionId session : update->gone)
        put(change.mentioned, session, true);
    if (m_changes.size() >= Remembered)
        m_changes.clear();
    return *m_changes.insert(QByteArray(body.data(), body.size()), change);
}

} // namespace muster::bench
