#pragma once

#include "Door.h"

namespace muster {

/// Takes a connection's packets as the Scheduler allows, charges them to its session, and routes each to
/// where it belongs.
class PacketHandler
{
public:
    PacketHandler(CoreState &state, Lifecycle &lifecycle, Door &door)
        : m_state(state), m_lifecycle(lifecycle), m_door(door)
    {
    }

    void receive(ClientConnection &connection, QByteArrayView bytes);

    /// The link is lost once the packets that wait have been handled.
    void lose(ClientConnection &connection);

    /// Handles packets until none is left, or the next must wait.
    void serve(ClientConnection &connection);

private:
    enum class Step { Taken, NothingLeft, MustWait };

    Step takeStep(ClientConnection &connection);
    bool mayHandle(ClientConnection &connection, const wire::Frame &frame);
    void keepWaiting(ClientConnection &connection);
    Instant sentSince(const ClientConnection &connection) const;

    void handleFrame(ClientConnection &connection, const wire::Frame &frame);
    void handleHello(ClientConnection &connection, const wire::Frame &frame);
    void handleControl(Session &session, const wire::Frame &frame);
    void handleCounted(Session &session, const wire::Frame &frame);
    void answerFailure(Session &session, const wire::Frame &frame, wire::Dispatch outcome, quint64 count);
    void closeMalformed(ClientConnection &connection, const QString &text);

    /// False if the session was past its allowance and has ended.
    bool charge(Session &session, const wire::Frame &frame);

    // Each returns whether the packet was one that the server asked for, and so is free.
    bool handle(Session &session, const wire::Ping &ping);
    bool handle(Session &session, const wire::Pong &pong);
    bool handle(Session &session, const wire::Ack &ack);
    bool handle(Session &session, const wire::Watch &watch);
    bool handle(Session &session, const wire::Goodbye &goodbye);
    bool handle(Session &session, const wire::Hello &hello);

    CoreState &m_state;
    Lifecycle &m_lifecycle;
    Door &m_door;
};

} // namespace muster
