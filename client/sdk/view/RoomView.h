#pragma once

#include "wire/RoomEvents.h"

#include <muster/Client.h>

#include <QHash>

namespace muster::sdk {

/// The client's own room, rebuilt from its events. What describes a room before the server confirms the entry
/// is gathered in silence, so that a game never sees half a room.
class RoomView
{
public:
    explicit RoomView(Client &client);

    void setSelf(quint64 id) { m_model.m_self = id; }
    void leave(CloseReason reason);

    bool isEntered() const { return m_state.entered; }
    RoomInfo room() const { return isEntered() ? m_state.room : RoomInfo(); }
    MemberInfo self() const { return m_model.find(m_model.m_self); }
    QVariantMap properties(quint64 owner) const;
    MemberModel *members() { return &m_model; }

    void handle(const wire::RoomState &state);
    void handle(const wire::RoomCreated & /*created*/) { enter(); }
    void handle(const wire::RoomJoined & /*joined*/) { enter(); }
    void handle(const wire::RoomLeft & /*left*/) { leave(m_state.leaveReason); }
    void handle(const wire::MemberChanged &change);
    void handle(const wire::MemberLeft &departure);
    void handle(const wire::PropertyChanged &change);
    void handle(const wire::MatchChanged &change);
    void handle(const wire::MatchStart &start);
    void handle(const wire::ReadyCount &count);
    void handle(const wire::Message &message);
    void handle(const wire::Said &said);

private:
    struct State {
        bool entered = false;
        RoomInfo room;
        QHash<quint64, MemberInfo> members;
        QHash<quint64, QVariantMap> properties;
        CloseReason leaveReason = CloseReason::Leaving;
    };

    void enter();
    void publishMembers();

    Client &m_client;
    MemberModel m_model;
    State m_state;
};

} // namespace muster::sdk
