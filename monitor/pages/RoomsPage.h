#pragma once

#include "pages/Page.h"

namespace muster::ui {
class TablePanel;
}

namespace muster::monitor {

class MemberTable;
class RoomTable;

/// The rooms, and the members of the selected one.
class RoomsPage : public Page
{
    Q_OBJECT

public:
    RoomsPage();

    void apply(const admin::Update &update) override;
    void detach() override;
    const ui::LiveTable &table() const override;

private:
    void showMembers();

    RoomTable *m_rooms;
    MemberTable *m_members;
    ui::TablePanel *m_list;
};

} // namespace muster::monitor
