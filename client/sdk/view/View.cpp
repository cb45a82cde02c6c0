#include "view/View.h"

namespace muster::sdk {

View::View(Client &client)
    : m_client(client), m_roster(*m_rosterModel.m_rows), m_rooms(*m_roomsModel.m_rows), m_room(client)
{
    // Children follow the client to another thread.
    m_rosterModel.setParent(&client);
    m_roomsModel.setParent(&client);
}

void View::startSession(quint64 self)
{
    m_rosterModel.m_self = self;
    m_room.setSelf(self);
}

void View::endSession(CloseReason reason)
{
    m_room.leave(reason);
    watch({});
}

void View::watch(WatchFlags lists)
{
    m_roster.setWatched(lists.testFlag(WatchFlag::Roster));
    m_rooms.setWatched(lists.testFlag(WatchFlag::Rooms));
}

wire::Dispatch View::take(const wire::Frame &frame)
{
    using LobbyEvent = std::variant<wire::RosterUpdate, wire::RoomsUpdate, wire::Notice>;
    if (wire::isCounted(frame.type))
        return wire::dispatch<wire::RoomEvent>(frame, [this](const auto &event) { m_room.handle(event); });
    return wire::dispatch<LobbyEvent>(frame, [this](const auto &event) { handle(event); });
}

void View::handle(const wire::Notice &notice)
{
    emit m_client.noticeReceived(notice.text);
}

} // namespace muster::sdk
