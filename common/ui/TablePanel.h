#pragma once

#include <QPersistentModelIndex>
#include <QWidget>

class QBoxLayout;
class QLineEdit;

namespace muster::ui {

class Label;
class LiveTable;
class TableView;

/// A sortable view of `table`, its columns fitted.
TableView *makeView(const QString &objectName, LiveTable *table);

/// A table under its filter box. While the selected row is in sight, it holds its place on the screen as
/// others come and go.
class TablePanel : public QWidget
{
    Q_OBJECT

public:
    TablePanel(const QString &objectName, LiveTable *table, const QString &filterHint);

    TableView *view() const { return m_view; }

    /// Puts `control` beside the filter.
    void addControl(QWidget *control);

    /// addControl(), enabled only while a row is selected.
    void addRowButton(QWidget *button);

    /// What it says when there are no rows, filtered or not.
    void setEmptyText(const QString &text);

private:
    void dropAnchor();
    void returnToAnchor();
    void showCounts();

    LiveTable *m_table;
    QLineEdit *m_filter;
    Label *m_shown;
    TableView *m_view;
    QBoxLayout *m_controls;
    QWidget *m_lastControl;
    QString m_emptyText;
    QPersistentModelIndex m_anchor;
    int m_rowsAboveAnchor = 0;
};

} // namespace muster::ui
