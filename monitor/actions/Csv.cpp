#include "actions/Csv.h"

#include "ui/LiveTable.h"

#include <QRegularExpression>

namespace muster::monitor {
namespace {

using namespace Qt::StringLiterals;

QString cellOf(const QVariant &value)
{
    // After a semicolon too: where that is the list separator, a spreadsheet starts a cell there.
    static const QRegularExpression formula(uR"((^|;)(?=[\s\x22]*[-=+@－＝＋＠]))"_s,
                                            QRegularExpression::UseUnicodePropertiesOption);
    QString text = value.toString();
    if (value.typeId() != QMetaType::QString)
        return text;
    return u'"' + text.replace(formula, uR"(\1')"_s).replace(u'"', u"\"\""_s) + u'"';
}

QByteArray lineOf(int columns, const auto &valueAt)
{
    QStringList cells;
    for (int column = 0; column < columns; ++column)
        cells << cellOf(valueAt(column));
    return cells.join(u',').toUtf8() + "\r\n";
}

} // namespace

QByteArray toCsv(const QAbstractItemModel &table)
{
    const int columns = table.columnCount();
    QByteArray csv = "\xEF\xBB\xBF";
    csv +=
        lineOf(columns, [&](int column) { return table.headerData(column, Qt::Horizontal, ui::ExportRole); });
    for (int row = 0; row < table.rowCount(); ++row)
        csv += lineOf(columns, [&](int column) { return table.index(row, column).data(ui::ExportRole); });
    return csv;
}

} // namespace muster::monitor
