#pragma once

#include "view/Rows.h"
#include "wire/RoomValues.h"

namespace muster::sdk {

inline PlayerInfo rowFor(const wire::RosterEntry &entry)
{
    return {quint64(entry.id), entry.name, entry.away};
}

inline RoomInfo rowFor(const wire::RoomEntry &entry)
{
    return wire::infoOf(entry);
}

/// Gathers the parts of a list's updates and applies them together.
template <typename Row>
class WatchedList
{
public:
    explicit WatchedList(Rows<Row> &rows) : m_rows(rows) {}

    /// Updates that were already on their way when a list was given up are ignored.
    void setWatched(bool watched)
    {
        m_watched = watched;
        if (watched)
            return;
        m_following = false;
        m_gathered.clear();
        m_rows.replace({});
    }

    void take(const auto &update)
    {
        if (m_watched && update.part.testFlag(wire::PartFlag::Reset)) {
            m_following = m_whole = true;
            m_gathered.clear();
        }
        if (!m_following)
            return;
        for (const auto &entry : update.changed)
            m_gathered[quint64(entry.id)] = rowFor(entry);
        for (const auto id : update.gone)
            m_gathered[quint64(id)] = std::nullopt;
        if (!update.part.testFlag(wire::PartFlag::More))
            applyGathered();
    }

private:
    void applyGathered()
    {
        if (std::exchange(m_whole, false))
            m_rows.replace(std::exchange(m_gathered, {}));
        else
            m_rows.apply(std::exchange(m_gathered, {}));
    }

    Rows<Row> &m_rows;
    typename Rows<Row>::Edits m_gathered;
    bool m_watched = false;
    bool m_following = false; ///< A whole list has begun, so changes make sense.
    bool m_whole = false;
};

} // namespace muster::sdk
