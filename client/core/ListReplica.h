#pragma once

#include "wire/ListPackets.h"

#include <map>
#include <optional>
#include <utility>

namespace muster::sdk {

/// What to do to a list, by ascending id.
template <typename Entry>
struct ListChanges {
    bool whole = false;                                          ///< Entries that it does not name go too.
    std::map<decltype(Entry::id), std::optional<Entry>> entries; ///< Nothing for one that goes.
};

/// Gathers the parts of a watched list's updates, so that they are applied together.
template <typename Entry>
class ListReplica
{
public:
    /// Updates that were already on their way when a list was given up are ignored.
    std::optional<ListChanges<Entry>> setWatched(bool watched)
    {
        m_watched = watched;
        if (watched)
            return std::nullopt;
        *this = {};
        return ListChanges<Entry>{.whole = true};
    }

    std::optional<ListChanges<Entry>> take(const auto &update)
    {
        if (m_watched && update.part.testFlag(wire::PartFlag::Reset)) {
            m_following = true;
            m_gathered = {.whole = true};
        }
        if (!m_following)
            return std::nullopt;
        for (const Entry &entry : update.changed)
            m_gathered.entries[entry.id] = entry;
        for (const auto &id : update.gone)
            m_gathered.entries[id] = std::nullopt;
        if (update.part.testFlag(wire::PartFlag::More))
            return std::nullopt;
        return std::exchange(m_gathered, {});
    }

private:
    ListChanges<Entry> m_gathered;
    bool m_watched = false;
    bool m_following = false; ///< A whole list has begun, so changes make sense.
};

} // namespace muster::sdk
