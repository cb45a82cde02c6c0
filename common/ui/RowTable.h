#pragma once

#include "ui/LiveTable.h"
#include "ui/TableView.h"
#include "ui/Theme.h"

#include <QFontDatabase>

#include <algorithm>
#include <functional>

namespace muster::ui {

/// All there is to say about one column of a RowTable.
template <typename Row>
struct Column {
    /// A name is searched by the filter and stands on the left; a quantity is not, and stands on the right.
    /// Code is a name in a fixed-width font. An identifier is one whose sample grows with its numbers.
    enum Kind : quint8 { Name, Quantity, Code, Identifier };

    QString title;
    QString help;   ///< The header's tooltip.
    QString sample; ///< As wide as the column should be. Empty to take the spare room.
    Kind kind = Name;
    std::function<QString(const Row &)> text;
    std::function<qint64(const Row &)> number; ///< What it sorts by, if not the text.
    std::function<Tone(const Row &)> tone;
    QString unit; ///< Of the number, if that is exported in place of the text. A negative one is unknown.
};

template <typename Row>
Column<Row> idColumn(const QString &title)
{
    return {.title = title,
            .sample = QStringLiteral("00000"),
            .kind = Column<Row>::Identifier,
            .text = [](const Row &row) { return QString::number(quint64(row.id)); },
            .number = [](const Row &row) { return qint64(row.id); }};
}

/// A LiveTable of values that each have an `id`.
template <typename Row>
class RowTable : public LiveTable
{
public:
    using Id = decltype(Row::id);

    RowTable(QList<Column<Row>> columns, QObject *parent) : LiveTable(parent), m_columns(std::move(columns))
    {
    }

    void apply(const QList<Row> &changed, const QList<Id> &gone)
    {
        if (changed.isEmpty() && gone.isEmpty())
            return;
        for (const Row &row : changed)
            store(row);
        for (const Id id : gone)
            m_leaving.insert(quint64(id), m_rows.take(quint64(id)));
        refresh();
        m_leaving.clear();
    }

    /// Changes the table to hold just these rows.
    void assign(const QList<Row> &rows)
    {
        m_leaving = std::exchange(m_rows, {});
        for (const Row &row : rows)
            store(row);
        refresh();
        m_leaving.clear();
    }

    /// The row that `index` is in; null for an invalid index. Good until the next change.
    const Row *rowAt(const QModelIndex &index) const
    {
        if (!index.isValid())
            return nullptr;
        const quint64 id = idAt(index.row());
        const auto found = m_rows.constFind(id);
        return found != m_rows.cend() ? &*found : &*m_leaving.constFind(id);
    }

    qsizetype totalCount() const override { return m_rows.size(); }

    QStringList samples() const override
    {
        QStringList samples;
        for (const Column<Row> &column : m_columns)
            samples << column.sample;
        return samples;
    }

    int columnCount(const QModelIndex &parent = {}) const override
    {
        return parent.isValid() ? 0 : int(m_columns.size());
    }

    QVariant data(const QModelIndex &index, int role) const override
    {
        if (!index.isValid())
            return {};
        const Column<Row> &column = m_columns[index.column()];
        if (role == Qt::DisplayRole)
            return column.text(*rowAt(index));
        if (role == ExportRole)
            return exported(column, *rowAt(index));
        if (role == Qt::FontRole && column.kind == Column<Row>::Code)
            return QFontDatabase::systemFont(QFontDatabase::FixedFont);
        if (role == ToneRole && column.tone)
            return int(column.tone(*rowAt(index)));
        return role == Qt::TextAlignmentRole ? alignmentOf(column) : QVariant();
    }

    QVariant headerData(int section, Qt::Orientation orientation, int role) const override
    {
        if (orientation != Qt::Horizontal || section < 0 || section >= m_columns.size())
            return {};
        const Column<Row> &column = m_columns[section];
        if (role == Qt::DisplayRole)
            return column.title;
        if (role == ExportRole)
            return column.unit.isEmpty() ? column.title
                                         : QStringLiteral("%1 (%2)").arg(column.title, column.unit);
        if (role == Qt::ToolTipRole)
            return column.help;
        return role == Qt::TextAlignmentRole ? alignmentOf(column) : QVariant();
    }

private:
    void store(const Row &row)
    {
        m_rows.insert(quint64(row.id), row);
        for (Column<Row> &column : m_columns) {
            if (column.kind != Column<Row>::Identifier)
                continue;
            qsizetype digits = 0;
            for (auto rest = quint64(column.number(row)); rest > 0; rest /= 10)
                ++digits;
            if (digits > column.sample.size())
                column.sample.fill(u'0', digits);
        }
    }

    static QVariant alignmentOf(const Column<Row> &column)
    {
        return int(Qt::AlignVCenter
                   | (column.kind == Column<Row>::Quantity ? Qt::AlignRight : Qt::AlignLeft));
    }

    static QVariant exported(const Column<Row> &column, const Row &row)
    {
        if (column.unit.isEmpty())
            return column.text(row);
        const qint64 number = column.number(row);
        return number < 0 ? QVariant() : number;
    }

    std::vector<Candidate> candidates(const QStringList &words, int sortColumn) const override
    {
        const Column<Row> &column = m_columns[sortColumn];
        std::vector<Candidate> found;
        for (const Row &row : m_rows) {
            if (!std::ranges::all_of(words, [&](const QString &word) { return holds(row, word); }))
                continue;
            found.push_back({quint64(row.id), column.number ? SortKey{column.number(row)}
                                                            : SortKey{0, column.text(row).toCaseFolded()}});
        }
        return found;
    }

    bool holds(const Row &row, const QString &word) const
    {
        return std::ranges::any_of(m_columns, [&](const Column<Row> &column) {
            return column.kind != Column<Row>::Quantity
                   && column.text(row).contains(word, Qt::CaseInsensitive);
        });
    }

    QList<Column<Row>> m_columns;
    QHash<quint64, Row> m_rows;
    QHash<quint64, Row> m_leaving; ///< Readable while views are told that they go.
};

} // namespace muster::ui
