#pragma once

#include "pages/Page.h"

namespace muster::ui {
class TablePanel;
}

namespace muster::monitor {

class CommandSender;
class SessionTable;

/// Every session, and what can be done to the selected one.
class SessionsPage : public Page
{
    Q_OBJECT

public:
    explicit SessionsPage(CommandSender &commands);

    void apply(const admin::Update &update) override;
    void detach() override;
    const ui::LiveTable &table() const override;

signals:
    void inspectionRequested(muster::SessionId session);

private:
    const admin::SessionRow *selected() const;
    void inspect();
    void kick();
    void ban();

    CommandSender &m_commands;
    SessionTable *m_sessions;
    ui::TablePanel *m_list;
};

} // namespace muster::monitor
