#pragma once

#include <QByteArray>

class QAbstractItemModel;

namespace muster::monitor {

/// The table's titles and rows under ui::ExportRole, as RFC 4180 text that a spreadsheet opens safely: UTF-8
/// with a byte order mark, and an apostrophe before any text that it would run as a formula.
QByteArray toCsv(const QAbstractItemModel &table);

} // namespace muster::monitor
