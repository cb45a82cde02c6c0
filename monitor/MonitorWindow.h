#pragma once

#include "admin/Admin.h"

#include <QMainWindow>

class QTabWidget;

namespace muster::ui {
class EventLog;
class TablePanel;
} // namespace muster::ui

namespace muster::monitor {

class CountsBar;
class RoomsPanel;
class RosterTable;
class ServerBar;
class SessionTable;

/// An operator's view of one server.
class MonitorWindow : public QMainWindow
{
    Q_OBJECT

public:
    /// `admin` must outlive the window, and must not have sent its first update yet.
    explicit MonitorWindow(admin::Admin &admin, QWidget *parent = nullptr);

private:
    QWidget *makeLowerHalf();
    void addPage(QWidget *page, const QString &title);
    void apply(const admin::Update &update);

    QMenu *m_serverMenu;
    QMenu *m_viewMenu;
    SessionTable *m_sessions;
    RosterTable *m_roster;
    ServerBar *m_serverBar;
    CountsBar *m_counts;
    QTabWidget *m_pages;
    ui::TablePanel *m_sessionsPanel;
    RoomsPanel *m_roomsPanel;
    ui::EventLog *m_log;
};

} // namespace muster::monitor
