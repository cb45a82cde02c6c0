#include "ui/LiveTable.h"

#include <algorithm>

namespace muster::ui {
namespace {

QList<quint64> without(QList<quint64> ids, const QList<quint64> &unwanted)
{
    const QSet<quint64> lookup(unwanted.begin(), unwanted.end());
    ids.removeIf([&](quint64 id) { return lookup.contains(id); });
    return ids;
}

} // namespace

int LiveTable::rowCount(const QModelIndex &parent) const
{
    return parent.isValid() ? 0 : int(m_ids.size());
}

void LiveTable::sort(int column, Qt::SortOrder order)
{
    m_sortColumn = std::max(column, 0);
    m_sortOrder = order;
    refresh();
}

void LiveTable::setFilter(const QString &text)
{
    m_words = text.simplified().split(u' ', Qt::SkipEmptyParts);
    refresh();
}

void LiveTable::refresh()
{
    emit aboutToRefresh();
    if (const QList<quint64> wanted = wantedIds(); wanted != m_ids) {
        const QList<quint64> leaving = without(m_ids, wanted);
        append(without(wanted, m_ids));
        reorder(wanted + leaving, wanted.size());
        truncate(wanted.size());
    }
    announceCells();
    emit refreshed();
}

// Views repaint only what is in sight, so one range for everything is cheaper than the exact rows.
void LiveTable::announceCells()
{
    if (!m_ids.isEmpty())
        emit dataChanged(index(0, 0), index(rowCount() - 1, columnCount() - 1));
}

QList<quint64> LiveTable::wantedIds() const
{
    std::vector<Candidate> rows = candidates(m_words, m_sortColumn);
    std::sort(rows.begin(), rows.end(), [this](const Candidate &a, const Candidate &b) {
        const int order = a.key.number != b.key.number ? (a.key.number < b.key.number ? -1 : 1)
                                                       : a.key.text.compare(b.key.text);
        return order == 0 ? a.id < b.id : (order < 0) == (m_sortOrder == Qt::AscendingOrder);
    });
    QList<quint64> ids(qsizetype(rows.size()));
    std::ranges::transform(rows, ids.begin(), &Candidate::id);
    return ids;
}

void LiveTable::append(const QList<quint64> &ids)
{
    if (ids.isEmpty())
        return;
    beginInsertRows({}, rowCount(), rowCount() + int(ids.size()) - 1);
    m_ids += ids;
    endInsertRows();
}

// Indexes into rows past `staying` are dropped here, or a view's current row would follow them to the end.
void LiveTable::reorder(const QList<quint64> &ids, qsizetype staying)
{
    if (ids == m_ids && staying == ids.size())
        return;
    emit layoutAboutToBeChanged({}, VerticalSortHint);
    const QList<quint64> before = std::exchange(m_ids, ids);
    const QModelIndexList from = persistentIndexList();
    QModelIndexList to;
    for (const QModelIndex &old : from) {
        const qsizetype row = ids.indexOf(before[old.row()]);
        to << (row < staying ? index(int(row), old.column()) : QModelIndex());
    }
    changePersistentIndexList(from, to);
    emit layoutChanged({}, VerticalSortHint);
}

void LiveTable::truncate(qsizetype count)
{
    if (count == m_ids.size())
        return;
    beginRemoveRows({}, int(count), rowCount() - 1);
    m_ids.resize(count);
    endRemoveRows();
}

} // namespace muster::ui
