#pragma once

#include "ClientConnection.h"
#include "wire/ListParts.h"

#include <map>

namespace muster {

/// A list that version 2 sessions watch: the whole of it first, then merged changes. Each publication is
/// encoded once for all watchers. `Update` is the packet; `nextWholeAt` is where a session keeps its
/// throttle.
template <typename Update, Instant Session::*nextWholeAt>
class WatchedList
{
public:
    using Row = typename decltype(Update::changed)::value_type;
    using Id = decltype(Row::id);

    void set(const Row &row) { m_pending[row.id] = row; }
    void remove(Id id) { m_pending[id] = std::nullopt; }

    /// A watcher must be connected, and stop watching before its link changes.
    void setWatching(Session &session, bool watching)
    {
        if (!watching) {
            m_current.erase(session.id);
            m_owedWhole.erase(session.id);
        } else if (!m_current.contains(session.id)) {
            m_owedWhole.emplace(session.id, &session);
        }
    }

    bool hasWork() const { return !m_pending.empty() || !m_owedWhole.empty(); }
    qsizetype audience() const { return std::ssize(m_current) + std::ssize(m_owedWhole); }

    void publish(Instant now)
    {
        sendChanges(applyPending());
        sendWholeLists(now);
    }

    /// As last published.
    const std::map<Id, Row> &rows() const { return m_rows; }

private:
    /// Watchers who ask one after another share a long list, which keeps encoding to a small part of the
    /// time.
    static constexpr Duration PausePerRow = 10us;

    Update applyPending()
    {
        Update changes;
        for (auto &[id, row] : std::exchange(m_pending, {})) {
            const auto old = m_rows.find(id);
            if (row && (old == m_rows.end() || old->second != *row)) {
                changes.changed.push_back(*row);
                m_rows.insert_or_assign(old, id, std::move(*row));
            } else if (!row && old != m_rows.end()) {
                changes.gone.push_back(id);
                m_rows.erase(old);
            }
        }
        return changes;
    }

    void sendChanges(const Update &changes)
    {
        if (m_current.empty() || (changes.changed.empty() && changes.gone.empty()))
            return;
        const QByteArray packets = encodeInParts(changes);
        for (auto next = m_current.begin(); next != m_current.end();) {
            const auto watcher = next++;
            if (ClientConnection &connection = *watcher->second->connection; connection.isBehind())
                m_owedWhole.insert(m_current.extract(watcher));
            else
                connection.sendList(packets);
        }
    }

    void sendWholeLists(Instant now)
    {
        if (now < m_nextWholeAt)
            return;
        QByteArray packets;
        for (auto next = m_owedWhole.begin(); next != m_owedWhole.end();) {
            const auto watcher = next++;
            Session &session = *watcher->second;
            if (session.connection->isBehind() || now < session.*nextWholeAt)
                continue;
            if (packets.isEmpty()) {
                packets = encodeInParts(whole());
                m_nextWholeAt = now + std::min<Duration>(std::ssize(m_rows) * PausePerRow, 500ms);
            }
            session.connection->sendList(packets);
            session.*nextWholeAt = now + 1s;
            m_current.insert(m_owedWhole.extract(watcher));
        }
    }

    Update whole() const
    {
        Update update{.part = wire::PartFlag::Reset};
        update.changed.reserve(m_rows.size());
        for (const auto &[id, row] : m_rows)
            update.changed.push_back(row);
        return update;
    }

    static QByteArray encodeInParts(Update update)
    {
        QByteArray packets;
        wire::appendInParts(packets, std::move(update));
        return packets;
    }

    Instant m_nextWholeAt;
    std::map<Id, Row> m_rows;
    std::map<Id, std::optional<Row>> m_pending;
    std::map<SessionId, Session *> m_current;   ///< Watchers that hold m_rows.
    std::map<SessionId, Session *> m_owedWhole; ///< Watchers that are new or fell behind.
};

} // namespace muster
