#include "ClientConnection.h"

namespace muster {

ClientConnection::ClientConnection(SessionId welcomeId, std::unique_ptr<Link> link, const RemoteKey &remote,
                                   qsizetype maxPacket, WriteQueue &writeQueue, Instant now)
    : m_writeQueue(writeQueue), m_link(std::move(link)), m_reader(maxPacket), m_lastHeardAt(now),
      m_welcomeId(welcomeId), m_remote(remote)
{
}

void ClientConnection::enterPhase(Phase phase)
{
    m_phase = phase;
    scheduleWrite();
}

void ClientConnection::receive(QByteArrayView bytes, Instant now)
{
    m_lastHeardAt = now;
    m_traffic.bytesIn += bytes.size();
    m_reader.feed(bytes);
}

void ClientConnection::sendBytes(QByteArrayView packet)
{
    pullReplayLog();
    append(packet);
}

void ClientConnection::sendList(const QByteArray &packets)
{
    pullReplayLog();
    m_outbox.share(packets);
    scheduleWrite();
}

void ClientConnection::append(QByteArrayView packet)
{
    m_outbox.append(packet);
    m_ownBytes += packet.size();
    scheduleWrite();
}

void ClientConnection::pullReplayLog()
{
    if (!m_session)
        return;
    m_outbox.append(m_session->sent.unsent());
    m_session->sent.markAllSent();
}

void ClientConnection::write()
{
    m_writeScheduled = false;
    if (m_linkIsFull || m_finished)
        return;

    const Outbox::Written written =
        m_outbox.writeTo(*m_link, m_session ? m_session->sent.unsent() : QByteArrayView());
    if (m_session)
        m_session->sent.markAllSent();
    m_traffic.bytesOut += written.bytes;
    m_linkIsFull = written.linkIsFull;
    m_ownBytes = qMin(m_ownBytes, m_outbox.size());

    if (m_outbox.size() > 0 && !m_linkIsFull && m_phase != Phase::Gone) {
        scheduleWrite();
    } else if (m_outbox.size() == 0 && m_phase == Phase::Closing) {
        m_finished = true;
        m_link->finish();
    }
}

void ClientConnection::linkDrained()
{
    m_linkIsFull = false;
    scheduleWrite();
}

} // namespace muster
