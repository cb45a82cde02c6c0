#include "Engine.h"

#include <QScopedValueRollback>

namespace muster::sdk {
namespace {

/// How soon a handler that runs an event loop gets its first turn, even if the link is silent.
constexpr Duration NestedTurnDelay = 50ms;

} // namespace

Engine::Engine(Client &client, std::unique_ptr<Platform> platform)
    : m_client(client), m_platform(std::move(platform)), m_protocol(*m_platform, m_platform->randomSeed()),
      m_view(client)
{
    m_platform->wake = [this] { turn(); };
}

Engine::~Engine()
{
    m_protocol.leave(m_platform->now());
}

bool Engine::connectTo(const QString &address)
{
    const Result<Endpoint> server = Endpoint::parse(address);
    const Result<wire::Hello> hello = m_protocol.settings.hello();
    const std::optional<Failure> failure = server && hello
                                               ? m_platform->prepare(*server, m_protocol.settings.caFile)
                                               : Failure{server ? hello.problem() : server.problem()};
    if (failure) {
        emit m_client.connectionFailed({CloseReason::Malformed, failure->text});
        return false;
    }
    m_protocol.start(*server, m_platform->now());
    turn();
    return true;
}

void Engine::leave()
{
    m_protocol.leave(m_platform->now());
    turn();
}

void Engine::dropLink(Duration pause)
{
    m_protocol.dropLink(pause, m_platform->now());
    turn();
}

quint64 Engine::refuse(wire::PacketType request, RequestError::Cause cause)
{
    emit m_client.requestFailed(requestError(0, request, cause));
    return 0;
}

/// Inside a handler, a turn does everything but deliver. So every handler sees the events in one order, and
/// the view never changes under one, even if it calls the client or runs a dialog's event loop.
void Engine::turn()
{
    m_protocol.listen(m_platform->now());
    do {
        if (m_delivering)
            m_protocol.readAhead(m_platform->now());
        else
            deliverEvents();
        m_protocol.advance(m_platform->now());
    } while (!m_delivering && m_protocol.hasQueuedEvents());
    m_platform->wakeBy(m_protocol.deadline());
}

void Engine::deliverEvents()
{
    const QScopedValueRollback delivering(m_delivering, true);
    Event event;
    while (m_protocol.nextEvent(event, m_platform->now())) {
        m_platform->wakeBy(m_platform->now() + NestedTurnDelay);
        std::visit([this](const auto &content) { deliver(content); }, event);
    }
}

void Engine::deliver(const event::Packet &packet)
{
    if (m_view.take(wire::frameAt(packet.bytes.data())) == wire::Dispatch::Malformed)
        m_protocol.rejectPacket(m_platform->now());
}

void Engine::deliver(const event::SessionStarted &start)
{
    m_view.startSession(start.id);
    emit m_client.sessionStarted(start.id);
}

void Engine::deliver(const event::SessionEnded &end)
{
    m_view.endSession(end.why.reason);
    emit m_client.sessionEnded(end.why);
}

} // namespace muster::sdk
