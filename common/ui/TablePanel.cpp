#include "ui/TablePanel.h"
#include "ui/Field.h"

#include "ui/Format.h"
#include "ui/Label.h"
#include "ui/Layout.h"
#include "ui/LiveTable.h"
#include "ui/TableView.h"

#include <QScrollBar>
#include <QShortcut>

namespace muster::ui {

using namespace Qt::StringLiterals;

TableView *makeView(const QString &objectName, LiveTable *table)
{
    auto *view = new TableView(objectName, table);
    view->setVerticalScrollMode(QAbstractItemView::ScrollPerItem);
    view->sortByColumn(0, Qt::AscendingOrder);
    view->setSortingEnabled(true);
    const auto fit = [view, table] { view->fitColumns(table->samples()); };
    QObject::connect(table, &LiveTable::refreshed, view, fit);
    fit();
    return view;
}

TablePanel::TablePanel(const QString &objectName, LiveTable *table, const QString &filterHint)
    : m_table(table), m_filter(new Field(objectName + u"Filter"_s, filterHint)),
      m_shown(new Label({}, Tone::Muted)), m_view(makeView(objectName, table)),
      m_controls(row({caption(tr("&Filter"), m_filter), {m_filter, 1}, {m_shown, 1}})),
      m_lastControl(m_filter)
{
    m_filter->setClearButtonEnabled(true);
    setFocusProxy(m_filter);
    setLayout(column({m_controls, {m_view, 1}}));
    layout()->setContentsMargins({});

    new QShortcut(QKeySequence::Cancel, this, m_filter, &QLineEdit::clear, Qt::WidgetWithChildrenShortcut);
    connect(m_filter, &QLineEdit::textChanged, table, &LiveTable::setFilter);
    connect(m_filter, &QLineEdit::returnPressed, this, [this] {
        m_view->selectRow(0);
        m_view->setFocus();
    });
    connect(table, &LiveTable::aboutToRefresh, this, &TablePanel::dropAnchor);
    connect(table, &LiveTable::refreshed, this, &TablePanel::returnToAnchor);
    connect(table, &LiveTable::refreshed, this, &TablePanel::showCounts);
}

void TablePanel::addControl(QWidget *control)
{
    m_controls->addWidget(control);
    setTabOrder(std::exchange(m_lastControl, control), control);
}

void TablePanel::addRowButton(QWidget *button)
{
    const auto followSelection = [this, button] { button->setEnabled(m_view->selectedRow().isValid()); };
    connect(m_view->selectionModel(), &QItemSelectionModel::selectionChanged, button, followSelection);
    connect(m_table, &LiveTable::refreshed, button, followSelection);
    followSelection();
    addControl(button);
}

void TablePanel::setEmptyText(const QString &text)
{
    m_emptyText = text;
    showCounts();
}

// At the very top the view stays there, so that a ranking keeps showing its leaders.
void TablePanel::dropAnchor()
{
    const QModelIndex selected = m_view->selectedRow();
    const QScrollBar *bar = m_view->verticalScrollBar();
    m_rowsAboveAnchor = selected.row() - bar->value();
    const bool inSight = m_rowsAboveAnchor >= 0 && m_rowsAboveAnchor <= bar->pageStep();
    m_anchor = bar->value() > 0 && inSight ? selected : QModelIndex();
}

void TablePanel::returnToAnchor()
{
    if (!m_anchor.isValid())
        return;
    m_view->doItemsLayout(); // The scroll bar's range would follow only later.
    m_view->verticalScrollBar()->setValue(m_anchor.row() - m_rowsAboveAnchor);
}

void TablePanel::showCounts()
{
    const QString shown =
        tr("%1 of %2").arg(countText(m_table->rowCount()), countText(m_table->totalCount()));
    m_shown->setText(m_table->isFiltered() ? shown : QString());
    m_view->setEmptyText(m_table->totalCount() == 0 ? m_emptyText
                                                    : tr("Nothing matches the filter. Esc clears it."));
}

} // namespace muster::ui
