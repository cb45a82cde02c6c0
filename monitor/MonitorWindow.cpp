#include "MonitorWindow.h"

#include "Tables.h"
#include "panels/CountsBar.h"
#include "panels/RoomsPanel.h"
#include "panels/ServerBar.h"
#include "widgets/EventLog.h"
#include "widgets/Format.h"
#include "widgets/Layout.h"
#include "widgets/TablePanel.h"

#include <QDateTime>
#include <QLabel>
#include <QMenuBar>
#include <QSplitter>
#include <QTabWidget>

namespace muster::monitor {
namespace {

using namespace Qt::StringLiterals;
using admin::Event;

ui::Tone toneOf(const Event &event)
{
    switch (event.kind) {
    case Event::Kind::Joined:
        break;
    case Event::Kind::Away:
        return ui::Tone::Warning;
    case Event::Kind::Resumed:
        return ui::Tone::Good;
    case Event::Kind::Left:
    case Event::Kind::Refused:
        const bool orderly = event.reason == CloseReason::Leaving || event.reason == CloseReason::Shutdown;
        return orderly ? ui::Tone::Muted : ui::Tone::Bad;
    }
    return ui::Tone::Normal;
}

QTime timeOf(const Event &event)
{
    return QDateTime::fromMSecsSinceEpoch(event.epochMs).time();
}

QList<ui::EventLog::Line> logLines(const admin::Update &update)
{
    // More would push one another, and the line that says so, out of the log at once.
    const qsizetype shown = std::min<qsizetype>(update.events.size(), ui::EventLog::Capacity / 4);
    const qint64 skipped = update.skippedEvents + update.events.size() - shown;

    QList<ui::EventLog::Line> lines;
    for (const Event &event : update.events.last(shown))
        lines.append({describe(event), toneOf(event), {}, timeOf(event)});
    if (skipped > 0) {
        const QString note = MonitorWindow::tr("Too many events to list: %1 skipped");
        lines.prepend({note.arg(ui::countText(skipped)), ui::Tone::Warning, {}, lines.value(0).time});
    }
    return lines;
}

} // namespace

MonitorWindow::MonitorWindow(admin::Admin &admin, QWidget *parent)
    : QMainWindow(parent), m_serverMenu(menuBar()->addMenu(tr("&Server"))),
      m_viewMenu(menuBar()->addMenu(tr("&View"))), m_sessions(new SessionTable(this)),
      m_roster(new RosterTable(this)), m_serverBar(new ServerBar(admin, *m_serverMenu)),
      m_counts(new CountsBar), m_pages(new QTabWidget),
      m_sessionsPanel(new ui::TablePanel(u"sessions"_s, m_sessions, tr("Id, name, address, state or room"))),
      m_roomsPanel(new RoomsPanel),
      m_log(new ui::EventLog(u"log"_s, tr("Each Welcome and each close appears here.")))
{
    setWindowTitle(tr("Muster Monitor"));
    setWindowIcon(ui::applicationIcon(palette()));
    ui::setFirstSize(*this, 150, 46);

    addPage(m_sessionsPanel, tr("S&essions"));
    addPage(m_roomsPanel, tr("&Rooms"));
    m_viewMenu->addSeparator();
    m_viewMenu->addAction(tr("&Filter"), QKeySequence::Find, this,
                          [this] { m_pages->currentWidget()->setFocus(Qt::ShortcutFocusReason); });
    m_viewMenu->addAction(tr("&Clear the log"), tr("Ctrl+L"), m_log, &ui::EventLog::clear);
    m_serverMenu->addSeparator();
    m_serverMenu->addAction(tr("&Quit"), tr("Ctrl+Q"), this, &QWidget::close);

    setCentralWidget(new QWidget);
    centralWidget()->setLayout(ui::column(
        {m_serverBar, m_counts, {ui::split(Qt::Vertical, {{m_pages, 3}, {makeLowerHalf(), 2}}), 1}}));
    m_sessionsPanel->view()->setFocus();

    connect(&admin, &admin::Admin::updated, this, &MonitorWindow::apply);
}

QWidget *MonitorWindow::makeLowerHalf()
{
    ui::TableView *roster = ui::makeView(u"roster"_s, m_roster);
    roster->setEmptyText(tr("The roster is empty."));
    QWidget *left = ui::panel(ui::column({ui::heading(tr("Event &log"), m_log), m_log}));
    QWidget *right = ui::panel(ui::column({ui::heading(tr("R&oster, as last sent"), roster), roster}));
    return ui::split(Qt::Horizontal, {{left, 2}, {right, 1}});
}

void MonitorWindow::addPage(QWidget *page, const QString &title)
{
    const int position = m_pages->addTab(page, title);
    m_viewMenu->addAction(title, tr("Ctrl+%1").arg(position + 1), this,
                          [this, page] { m_pages->setCurrentWidget(page); });
}

void MonitorWindow::apply(const admin::Update &update)
{
    const admin::Status &status = update.status;
    m_serverBar->setStatus(status);
    m_counts->setStatus(status);
    m_sessions->setUptime(status.uptimeMs);
    m_sessions->apply(update.sessions.changed, update.sessions.gone);
    m_sessionsPanel->setEmptyText(
        status.listeners.isEmpty()
            ? tr("Start the server to let clients in.")
            : tr("No sessions yet. Connect one with:\nmuster-client %1").arg(status.listeners.first()));
    m_roomsPanel->apply(update.rooms);
    m_roster->apply(update.roster.changed, update.roster.gone);
    m_log->addLines(logLines(update));
}

} // namespace muster::monitor
