#include "BanKeeper.h"

#include "text/Text.h"

namespace muster {

std::optional<Failure> BanKeeper::load()
{
    std::optional<Failure> failure = m_store.load();
    if (!failure)
        enforce();
    return failure;
}

void BanKeeper::keep(const BanChanges &changes)
{
    for (const auto &[range, banned] : changes)
        m_unsaved.insert_or_assign(range, banned);
    saveHeard();
}

Result<bool> BanKeeper::store(const AddressRange &range, bool banned)
{
    Result<bool> changed = m_store.apply({{range, banned}});
    const auto heard = m_unsaved.find(range);
    if (changed && heard != m_unsaved.end())
        return heard->second != banned;
    return changed;
}

void BanKeeper::saveHeard()
{
    if (m_unsaved.empty())
        return;
    if (const Result<bool> kept = m_store.apply(m_unsaved))
        m_enforced.apply(std::exchange(m_unsaved, {}));
    else
        qWarning("Another node's bans are in force but not saved: %s", qPrintable(printable(kept.problem())));
}

qsizetype BanKeeper::enforce(BanChanges changes)
{
    const std::set<AddressRange> stored = m_store.ranges();
    std::vector<AddressRange> different;
    std::ranges::set_symmetric_difference(stored, m_enforced.ranges(), std::back_inserter(different));
    for (const AddressRange &range : different)
        changes.emplace(range, stored.contains(range));
    m_enforced.apply(changes);

    const qsizetype ended = m_apply(changes);
    std::erase_if(m_unsaved, [&](const auto &heard) { return changes.contains(heard.first); });
    saveHeard();
    return ended;
}

} // namespace muster
