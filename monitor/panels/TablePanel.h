#pragma once

#include <QPersistentModelIndex>
#include <QWidget>

class QLineEdit;

namespace muster::ui {
class Label;
class TableView;
} // namespace muster::ui

namespace muster::monitor {

class LiveTable;

/// A sortable view of `table`, its columns fitted.
ui::TableView *makeView(const QString &objectName, LiveTable *table);

/// A table under its filter box. While the selected row is in sight, it holds its place on the screen as
/// others come and go.
class TablePanel : public QWidget
{
    Q_OBJECT

public:
    TablePanel(const QString &objectName, LiveTable *table, const QString &filterHint);

    ui::TableView *view() const { return m_view; }

    /// What it says when there are no rows, filtered or not.
    void setEmptyText(const QString &text);

private:
    void dropAnchor();
    void returnToAnchor();
    void showCounts();

    LiveTable *m_table;
    QLineEdit *m_filter;
    ui::Label *m_shown;
    ui::TableView *m_view;
    QString m_emptyText;
    QPersistentModelIndex m_anchor;
    int m_rowsAboveAnchor = 0;
};

} // namespace muster::monitor
