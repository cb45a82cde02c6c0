#pragma once

#include "admin/Update.h"

#include <unordered_map>

namespace muster {

/// Remembers the rows that one receiver holds, and turns each fresh pass over the rows into its changes.
template <typename Row>
class RowDiff
{
public:
    void see(Row row)
    {
        const auto [found, isNew] = m_held.try_emplace(row.id);
        Held &held = found->second;
        held.pass = m_pass;
        ++m_seen;
        if (isNew || held.row != row)
            m_changes.changed.append(held.row = std::move(row));
    }

    /// Ends the pass: rows that it did not see are gone.
    admin::Changes<Row> take()
    {
        if (std::exchange(m_seen, 0) < m_held.size()) {
            std::erase_if(m_held, [this](const auto &entry) {
                const bool gone = entry.second.pass != m_pass;
                if (gone)
                    m_changes.gone.append(entry.first);
                return gone;
            });
        }
        ++m_pass;
        return std::exchange(m_changes, {});
    }

private:
    struct Held {
        Row row;
        quint64 pass = 0;
    };

    std::unordered_map<decltype(Row::id), Held> m_held;
    admin::Changes<Row> m_changes;
    quint64 m_pass = 0;
    std::size_t m_seen = 0;
};

} // namespace muster
