#pragma once

#include "pages/Page.h"

class QLabel;

namespace muster::ui {
class TablePanel;
}

namespace muster::monitor {

class CommandSender;
class MemberTable;
class RoomTable;
class StateTable;

/// The rooms, and the members and the shared state of the selected one.
class RoomsPage : public Page
{
    Q_OBJECT

public:
    explicit RoomsPage(CommandSender &commands);

    void apply(const admin::Update &update) override;
    void detach() override;
    const ui::LiveTable &table() const override;

private:
    void showDetails();

    CommandSender &m_commands;
    RoomId m_inspected{};
    RoomTable *m_rooms;
    MemberTable *m_members;
    StateTable *m_state;
    ui::TablePanel *m_list;
    QLabel *m_stateHeading = nullptr;
    QWidget *m_statePanel = nullptr;
};

} // namespace muster::monitor
