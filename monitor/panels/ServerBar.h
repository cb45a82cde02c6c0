#pragma once

#include "admin/Admin.h"

#include <QWidget>

class QMenu;
class QPushButton;
class QSpinBox;

namespace muster::ui {
class Banner;
class Label;
} // namespace muster::ui

namespace muster::monitor {

/// Where the server listens, or why it does not, with the means to start and stop it.
class ServerBar : public QWidget
{
    Q_OBJECT

public:
    /// Adds its actions to `menu`.
    ServerBar(admin::Admin &admin, QMenu &menu);

    void setStatus(const admin::Status &status);

private:
    void addActionsTo(QMenu &menu);
    void showStatus();
    bool isListening() const { return !m_status.listeners.isEmpty(); }
    void start();
    void stop();
    void copyAddress();

    admin::Admin &m_admin;
    admin::Status m_status;
    ui::Label *m_light;
    ui::Label *m_state;
    QSpinBox *m_port;
    QWidget *m_portField;
    QPushButton *m_copy;
    QPushButton *m_startStop;
    ui::Banner *m_problem;
    QAction *m_startAction = nullptr;
    QAction *m_stopAction = nullptr;
    QAction *m_copyAction = nullptr;
};

} // namespace muster::monitor
