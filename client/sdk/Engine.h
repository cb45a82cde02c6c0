#pragma once

#include "Platform.h"
#include "protocol/Protocol.h"
#include "protocol/Sentences.h"
#include "view/View.h"

namespace muster::sdk {

/// The inside of a Client: runs the protocol on a platform, and turns its events into the view and signals.
class Engine
{
public:
    Engine(Client &client, std::unique_ptr<Platform> platform);
    ~Engine();

    Protocol &protocol() { return m_protocol; }
    View &view() { return m_view; }

    bool connectTo(const QString &address);
    void leave();
    void dropLink(Duration pause);

    template <typename T>
    void change(T Settings::*setting, const T &value)
    {
        if (std::exchange(m_protocol.settings.*setting, value) == value)
            return;
        turnSoon();
        emit m_client.settingsChanged();
    }

    template <typename Request>
    quint64 submit(const Request &request)
    {
        if (const auto cause = m_protocol.obstacle(wire::encodedSize(request)))
            return refuse(Request::type, *cause);
        turnSoon();
        return m_protocol.submit(wire::encode(request));
    }

    /// Reports a request that cannot be queued, and returns its id, which is 0.
    quint64 refuse(wire::PacketType request, RequestError::Cause cause);

private:
    void turn();
    void turnSoon() { m_platform->wakeBy(Instant()); }
    void deliverEvents();

    void deliver(const event::Packet &packet);
    void deliver(const RequestError &error) { emit m_client.requestFailed(error); }
    void deliver(const event::StateChanged &change) { emit m_client.stateChanged(change.state); }
    void deliver(const event::SessionStarted &start);
    void deliver(const event::AttemptFailed &failure) { emit m_client.connectionFailed(failure.why); }
    void deliver(const event::LinkLost &loss) { emit m_client.linkLost(loss.why); }
    void deliver(event::Resumed /*event*/) { emit m_client.resumed(); }
    void deliver(const event::SessionEnded &end);
    void deliver(const event::Watching &watching) { m_view.watch(watching.lists); }
    void deliver(event::RoundTripChanged /*event*/) { emit m_client.roundTripChanged(); }
    void deliver(event::AllConfirmed /*event*/) { emit m_client.allConfirmed(); }

    Client &m_client;
    std::unique_ptr<Platform> m_platform;
    Protocol m_protocol;
    View m_view;
    bool m_delivering = false;
};

} // namespace muster::sdk
