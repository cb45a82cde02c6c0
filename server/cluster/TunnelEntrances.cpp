#include "TunnelEntrances.h"

namespace muster::cluster {
namespace {

/// Only the session's own node applies its rates, so a stalled link must not take whatever clients send.
constexpr qsizetype MaxLinkBacklog = 32 << 20;

} // namespace

bool TunnelEntrances::takeResume(ClientConnection &connection, const wire::Hello &hello, SessionId id)
{
    Peers &peers = m_context.peers;
    const NodeId node = nodeOf(id);
    const bool isGone = !peers.isLinked(node) && peers.membership().wouldHaveHeard(m_context.parts.now);
    if (node == peers.self() || node == NoNode || isGone)
        return false;
    if (!peers.isResponsive(node)) {
        sendBack(connection, node);
        return true;
    }

    const SessionId tunnel = connection.welcomeId();
    const RemoteKey &remote = connection.remote();
    m_context.lifecycle.startTunnel(connection);
    m_entrances[tunnel] = {&connection, node};
    peers.send(node, TunnelOpen{tunnel, QByteArrayView(remote.bytes()), remote.port()});
    send(tunnel, wire::encode(hello));
    return true;
}

void TunnelEntrances::send(SessionId tunnel, ByteView bytes)
{
    const Entrance &entrance = m_entrances.at(tunnel);
    if (m_context.peers.all().at(entrance.node).link.backlog() > MaxLinkBacklog)
        return sendBack(*entrance.connection, entrance.node);
    for (qsizetype start = 0; start < bytes.size(); start += TunnelChunk)
        m_context.peers.send(
            entrance.node,
            TunnelUp{tunnel, {bytes.sliced(start).first(std::min<Size>(TunnelChunk, bytes.size() - start))}});
}

void TunnelEntrances::ended(SessionId tunnel)
{
    m_context.peers.send(m_entrances.at(tunnel).node, EntranceClosed{tunnel});
    m_entrances.erase(tunnel);
    m_owedCredit.erase(tunnel);
}

void TunnelEntrances::handle(const TunnelDown &down)
{
    const auto found = m_entrances.find(down.tunnel);
    if (found == m_entrances.end())
        return;
    Entrance &entrance = found->second;
    entrance.reader.feed(down.bytes.bytes);
    for (wire::Frame frame; entrance.reader.next(frame) == wire::PacketReader::Result::PacketReady;)
        entrance.connection->sendBytes(frame.bytes);
    entrance.uncredited += down.bytes.bytes.size();
    if (entrance.uncredited >= TunnelWindow / 4)
        m_owedCredit.insert(down.tunnel);
}

void TunnelEntrances::handle(const ExitClosed &closed)
{
    if (const auto found = m_entrances.find(closed.tunnel); found != m_entrances.end())
        m_context.lifecycle.hangUp(*found->second.connection);
}

void TunnelEntrances::handle(const TunnelReading &reading)
{
    if (const auto found = m_entrances.find(reading.tunnel); found != m_entrances.end())
        found->second.connection->setReading(reading.on);
}

void TunnelEntrances::forget(NodeId node)
{
    for (auto next = m_entrances.begin(); next != m_entrances.end();) {
        if (const Entrance &entrance = (next++)->second; entrance.node == node)
            sendBack(*entrance.connection, node);
    }
}

void TunnelEntrances::giveCredit()
{
    std::erase_if(m_owedCredit, [this](SessionId tunnel) {
        Entrance &entrance = m_entrances.at(tunnel);
        if (entrance.connection->isBehind())
            return false;
        m_context.peers.send(entrance.node,
                             TunnelCredit{tunnel, quint32(std::exchange(entrance.uncredited, 0))});
        return true;
    });
}

/// The client comes back with its token, and may then reach the right node.
void TunnelEntrances::sendBack(ClientConnection &connection, NodeId node)
{
    m_context.lifecycle.refuseResume(
        connection, {CloseReason::ServerFull,
                     "Node " + std::to_string(node) + ", which has the session, is out of reach", true});
}

} // namespace muster::cluster
