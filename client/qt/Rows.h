#pragma once

#include <muster/Models.h>

#include <algorithm>
#include <map>
#include <optional>
#include <vector>

namespace muster::sdk {

inline quint64 keyOf(const PlayerInfo &player)
{
    return player.id;
}

inline quint64 keyOf(const RoomInfo &room)
{
    return room.id;
}

inline std::pair<int, quint64> keyOf(const MemberInfo &member)
{
    return {member.seat, member.id};
}

/// A model's rows, ascending by keyOf(). Neighbouring changes share one signal.
///
/// The rows lie on either side of a gap that sweeps once through each set of edits, so that k scattered
/// insertions and removals among n rows move O(n) rows in all, and not O(k * n).
template <typename Row>
class Rows
{
public:
    using Key = decltype(keyOf(Row()));
    using Edits = std::map<Key, std::optional<Row>>; ///< Nothing for a row that goes.

    explicit Rows(ListModel &model) : m_model(model) {}

    int size() const { return int(m_front.size() + m_back.size()); }

    /// An empty row outside the list.
    const Row &at(int row) const
    {
        static const Row none;
        if (row < 0 || row >= size())
            return none;
        return row < gap() ? m_front[row] : m_back[size() - 1 - row];
    }

    Row find(const Key &key) const
    {
        const int row = lowerBound(key);
        return holds(row, key) ? at(row) : Row();
    }

    void apply(const Edits &edits)
    {
        m_changed = false;
        for (auto edit = edits.begin(); edit != edits.end();) {
            const int row = lowerBound(edit->first);
            if (holds(row, edit->first))
                edit = edit->second ? changeRun(row, edit, edits.end()) : removeRun(row, edit, edits.end());
            else
                edit = edit->second ? insertRun(row, edit, edits.end()) : std::next(edit);
        }
        if (m_changed)
            emit m_model.updated();
    }

    /// Also removes every row that `edits` does not name.
    void replace(Edits edits)
    {
        for (int row = 0; row < size(); ++row)
            edits.try_emplace(keyOf(at(row)));
        apply(edits);
    }

private:
    using Edit = typename Edits::const_iterator;

    int gap() const { return int(m_front.size()); }
    bool holds(int row, const Key &key) const { return row < size() && keyOf(at(row)) == key; }

    int lowerBound(const Key &key) const
    {
        const auto isBefore = [&](const Row &row) { return keyOf(row) < key; };
        if (!m_front.empty() && !isBefore(m_front.back()))
            return int(std::partition_point(m_front.begin(), m_front.end(), isBefore) - m_front.begin());
        return gap() + int(std::partition_point(m_back.rbegin(), m_back.rend(), isBefore) - m_back.rbegin());
    }

    void moveGapTo(int row)
    {
        while (gap() != row) {
            auto &from = gap() < row ? m_back : m_front;
            auto &to = gap() < row ? m_front : m_back;
            to.push_back(std::move(from.back()));
            from.pop_back();
        }
    }

    // Each of these applies the edits of its kind that follow one another from `first`, and returns the next.

    Edit insertRun(int first, Edit edit, Edit end)
    {
        const Edit stop = std::find_if(edit, end, [&](const auto &next) {
            return !next.second || (first < size() && keyOf(at(first)) <= next.first);
        });
        moveGapTo(first);
        m_model.beginInsertRows({}, first, first + int(std::distance(edit, stop)) - 1);
        for (; edit != stop; ++edit)
            m_front.push_back(*edit->second);
        m_model.endInsertRows();
        m_changed = true;
        return stop;
    }

    Edit removeRun(int first, Edit edit, Edit end)
    {
        int count = 0;
        for (; edit != end && !edit->second && holds(first + count, edit->first); ++edit)
            ++count;
        moveGapTo(first);
        m_model.beginRemoveRows({}, first, first + count - 1);
        m_back.resize(m_back.size() - count);
        m_model.endRemoveRows();
        m_changed = true;
        return edit;
    }

    Edit changeRun(int first, Edit edit, Edit end)
    {
        int row = first;
        for (; edit != end && edit->second && holds(row, edit->first) && at(row) != *edit->second;
             ++edit, ++row)
            (row < gap() ? m_front[row] : m_back[size() - 1 - row]) = *edit->second;
        if (row == first)
            return std::next(edit);
        emit m_model.dataChanged(m_model.index(first), m_model.index(row - 1));
        m_changed = true;
        return edit;
    }

    ListModel &m_model;
    std::vector<Row> m_front;
    std::vector<Row> m_back; ///< The rows after the gap, last first.
    bool m_changed = false;
};

} // namespace muster::sdk
