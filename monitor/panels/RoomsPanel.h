#pragma once

#include "admin/Update.h"

#include <QWidget>

namespace muster::ui {
class TablePanel;
}

namespace muster::monitor {

class MemberTable;
class RoomTable;

/// The rooms, and the members of the selected one.
class RoomsPanel : public QWidget
{
    Q_OBJECT

public:
    RoomsPanel();

    void apply(const admin::Changes<admin::RoomRow> &changes);

private:
    void showMembers();

    RoomTable *m_rooms;
    MemberTable *m_members;
    ui::TablePanel *m_list;
};

} // namespace muster::monitor
