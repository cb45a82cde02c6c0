#include "panels/ServerBar.h"

#include "widgets/Banner.h"
#include "widgets/Format.h"
#include "widgets/Label.h"
#include "widgets/Layout.h"
#include "widgets/PlainText.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QMenu>
#include <QPushButton>
#include <QShortcut>
#include <QSpinBox>

namespace muster::monitor {

using namespace Qt::StringLiterals;

ServerBar::ServerBar(admin::Admin &admin, QMenu &menu)
    : m_admin(admin), m_light(new ui::Label(u"●"_s)), m_state(new ui::Label), m_port(new QSpinBox),
      m_portField(ui::panel(ui::row({ui::caption(tr("&Port"), m_port), m_port}))),
      m_copy(ui::button(u"copy"_s, tr("&Copy address"), this, [this] { copyAddress(); })),
      m_startStop(ui::button(u"startStop"_s, {}, this, [this] { isListening() ? stop() : start(); })),
      m_problem(new ui::Banner(u"problem"_s))
{
    m_state->setObjectName("state");
    m_state->emphasise(1.2);
    m_port->setObjectName("port");
    m_port->setRange(0, std::numeric_limits<quint16>::max());
    m_port->setToolTip(tr("0 picks a free port"));
    setLayout(ui::column({ui::row({m_light, {m_state, 1}, m_portField, m_copy, m_startStop}), m_problem}));
    layout()->setContentsMargins({});

    for (const Qt::Key key : {Qt::Key_Return, Qt::Key_Enter})
        new QShortcut(key, m_port, this, &ServerBar::start, Qt::WidgetShortcut);
    addActionsTo(menu);
    showStatus();
}

void ServerBar::setStatus(const admin::Status &status)
{
    const admin::Status before = std::exchange(m_status, status);
    if (status.listeners == before.listeners && status.problem == before.problem
        && status.port == before.port)
        return;
    showStatus();
    m_port->setValue(status.port);
    if (!status.problem.isEmpty()) {
        m_port->setFocus();
        m_port->selectAll();
    }
}

void ServerBar::addActionsTo(QMenu &menu)
{
    m_startAction = menu.addAction(tr("&Start"), tr("F5"), this, &ServerBar::start);
    m_stopAction = menu.addAction(tr("S&top"), tr("Shift+F5"), this, &ServerBar::stop);
    m_copyAction = menu.addAction(tr("&Copy address"), tr("Ctrl+Shift+C"), this, &ServerBar::copyAddress);
}

void ServerBar::showStatus()
{
    const bool listening = isListening();
    const bool failed = !m_status.problem.isEmpty();
    m_light->setTone(listening ? ui::Tone::Good : failed ? ui::Tone::Bad : ui::Tone::Muted);
    m_state->setText(listening ? tr("Listening on %1").arg(m_status.listeners.join(u", "_s))
                               : tr("Not listening"));
    m_problem->showMessage(
        ui::Tone::Bad,
        failed ? tr("%1\nChoose another port, or 0 for any free one, and press Start.").arg(m_status.problem)
               : QString());
    m_portField->setVisible(!listening);
    m_copy->setVisible(listening);
    m_startStop->setText(listening ? tr("S&top") : tr("S&tart"));
    m_startAction->setEnabled(!listening);
    m_stopAction->setEnabled(listening);
    m_copyAction->setEnabled(listening);
}

void ServerBar::start()
{
    m_port->interpretText();
    m_admin.execute(admin::Start{quint16(m_port->value())});
}

void ServerBar::stop()
{
    const auto proceed = [this] { m_admin.execute(admin::Stop{}); };
    const qint64 sessions = m_status.sessions + m_status.awaySessions;
    if (sessions == 0)
        return proceed();
    const QString consequence = sessions == 1 ? tr("This ends 1 session.")
                                              : tr("This ends %1 sessions.").arg(ui::countText(sessions));
    ui::confirm(this, tr("Stop the server?"), consequence, tr("&Stop"), proceed);
}

void ServerBar::copyAddress()
{
    QGuiApplication::clipboard()->setText(m_status.listeners.value(0));
}

} // namespace muster::monitor
