#include "Replica.h"

#include "wire/Codec.h"

namespace muster::sdk {

bool Replica::take(const Event &event)
{
    using Uncounted = std::variant<wire::StateUpdate, wire::RosterUpdate, wire::RoomsUpdate, wire::Notice,
                                   wire::DrainNotice>;
    if (const auto *packet = std::get_if<event::Packet>(&event)) {
        const wire::Frame &frame = packet->frame;
        const wire::Dispatch outcome =
            wire::isCounted(frame.type)
                ? wire::dispatch<wire::RoomEvent>(frame, [this](const auto &typed) { m_room.handle(typed); })
                : wire::dispatch<Uncounted>(frame, [this](const auto &typed) { this->handle(typed); });
        return outcome != wire::Dispatch::Malformed;
    }
    if (const auto *start = std::get_if<event::SessionStarted>(&event)) {
        m_room.setSelf(start->id);
    } else if (const auto *watching = std::get_if<event::Watching>(&event)) {
        watch(watching->lists);
    } else if (std::holds_alternative<event::Rejoining>(event)) {
        m_room.doubt();
    } else if (std::holds_alternative<event::Rejoined>(event)) {
        m_room.leaveIfInDoubt();
    } else if (const auto *end = std::get_if<event::SessionEnded>(&event)) {
        m_room.leave({.reason = end->why.reason});
        watch({});
    }
    return true;
}

void Replica::watch(WatchedLists lists)
{
    if (const auto changes = m_roster.setWatched(lists.testFlag(WatchFlag::Roster)))
        m_game.rosterChanged(*changes);
    if (const auto changes = m_rooms.setWatched(lists.testFlag(WatchFlag::Rooms)))
        m_game.roomsChanged(*changes);
}

void Replica::handle(const wire::RosterUpdate &update)
{
    if (const auto changes = m_roster.take(update))
        m_game.rosterChanged(*changes);
}

void Replica::handle(const wire::RoomsUpdate &update)
{
    if (const auto changes = m_rooms.take(update))
        m_game.roomsChanged(*changes);
}

} // namespace muster::sdk
