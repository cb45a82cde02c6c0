#pragma once

#include <QAbstractTableModel>

namespace muster::ui {

/// A cell's or a title's text for a file, or a cell's exact number where the title names its unit.
inline constexpr int ExportRole = Qt::UserRole + 1001;

/// A table of rows with ids that sorts and filters itself, and is never reset.
///
/// QSortFilterProxyModel announces each run of adjacent rows on its own and renumbers the rest every time,
/// so scattered changes cost it quadratic time. Here any change is at most one insertion, one layout change
/// and one removal.
class LiveTable : public QAbstractTableModel
{
    Q_OBJECT

public:
    using QAbstractTableModel::QAbstractTableModel;

    int rowCount(const QModelIndex &parent = {}) const override;
    void sort(int column, Qt::SortOrder order) override;

    /// Shows only the rows that hold every word of `text`, in any letter case.
    void setFilter(const QString &text);
    bool isFiltered() const { return !m_words.isEmpty(); }

    /// The number of rows, those the filter hides included.
    virtual qsizetype totalCount() const = 0;

    /// For each column, a text as wide as it should be.
    virtual QStringList samples() const = 0;

    /// What a column sorts by: the number, then the text.
    struct SortKey {
        qint64 number = 0;
        QString text;
    };

signals:
    /// Around each change of rows, filter or order.
    void aboutToRefresh();
    void refreshed();

protected:
    struct Candidate {
        quint64 id;
        SortKey key;
    };

    /// The rows that hold all of `words`, in any order, with their keys for `column`.
    virtual std::vector<Candidate> candidates(const QStringList &words, int column) const = 0;

    /// Brings the views up to date with candidates(). Until it returns, rows that leave must stay readable.
    void refresh();
    void announceCells();
    quint64 idAt(int row) const { return m_ids[row]; }

private:
    QList<quint64> wantedIds() const;
    void append(const QList<quint64> &ids);
    void reorder(const QList<quint64> &ids, qsizetype staying);
    void truncate(qsizetype count);

    QList<quint64> m_ids; ///< As shown.
    QStringList m_words;
    int m_sortColumn = 0;
    Qt::SortOrder m_sortOrder = Qt::AscendingOrder;
};

} // namespace muster::ui
