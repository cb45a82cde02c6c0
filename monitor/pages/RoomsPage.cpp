#include "pages/RoomsPage.h"

#include "Tables.h"
#include "ui/Layout.h"
#include "ui/TablePanel.h"

#include <QLabel>
#include <QSplitter>

namespace muster::monitor {

using namespace Qt::StringLiterals;

RoomsPage::RoomsPage()
    : m_rooms(new RoomTable(this)), m_members(new MemberTable(this)),
      m_list(new ui::TablePanel(u"rooms"_s, m_rooms, tr("Id, name, mode, access or phase")))
{
    setFocusProxy(m_list);

    ui::TableView *members = ui::makeView(u"members"_s, m_members);
    members->setEmptyText(tr("Select a room to see who is in it."));
    QLabel *heading = ui::heading(tr("&Members"), members);
    heading->setMinimumHeight(m_list->focusProxy()->sizeHint().height());
    QWidget *details = ui::panel(ui::column({heading, members}));
    setLayout(ui::row({ui::split(Qt::Horizontal, {{m_list, 2}, {details, 1}})}));

    connect(m_list->view()->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            &RoomsPage::showMembers);
    connect(m_rooms, &ui::LiveTable::refreshed, this, &RoomsPage::showMembers);
}

void RoomsPage::apply(const admin::Update &update)
{
    m_rooms->apply(update.rooms.changed, update.rooms.gone);
    m_list->setEmptyText(tr("No rooms. Those that clients create appear here, private ones too."));
}

void RoomsPage::detach()
{
    m_rooms->assign({});
    m_list->setEmptyText(tr("The rooms appear here once the server can be reached."));
}

const ui::LiveTable &RoomsPage::table() const
{
    return *m_rooms;
}

void RoomsPage::showMembers()
{
    const admin::RoomRow *room = m_rooms->rowAt(m_list->view()->selectedRow());
    m_members->assign(room ? room->members : QList<admin::MemberRow>());
}

} // namespace muster::monitor
