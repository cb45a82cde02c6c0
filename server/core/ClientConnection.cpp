#include "ClientConnection.h"

#include "Tap.h"

namespace muster {

ClientConnection::ClientConnection(SessionId welcomeId, std::unique_ptr<Link> link, const RemoteKey &remote,
                                   qsizetype maxPacket, Shared &shared, Instant now)
    : m_shared(shared), m_link(std::move(link)), m_reader(maxPacket), m_lastHeardAt(now),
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
    m_shared.totals.bytesIn += bytes.size();
    m_reader.feed(bytes);
    if (tap)
        tap->read(bytes.size());
}

void ClientConnection::sendBytes(QByteArrayView packet)
{
    m_outbox.append(takeUnsent());
    append(packet);
}

void ClientConnection::sendList(const QByteArray &packets)
{
    m_outbox.append(takeUnsent());
    m_outbox.share(packets);
    for (qsizetype start = 0; start < packets.size();
         start += wire::frameAt(packets.data() + start).bytes.size())
        ++m_shared.totals.packetsOut;
    if (tap)
        tap->sent(packets);
    scheduleWrite();
}

void ClientConnection::append(QByteArrayView packet)
{
    m_outbox.append(packet);
    m_ownBytes += packet.size();
    ++m_shared.totals.packetsOut;
    if (tap)
        tap->sent(packet);
    scheduleWrite();
}

/// The end of the replay log, which counts as sent from here on.
QByteArrayView ClientConnection::takeUnsent()
{
    if (!m_session)
        return {};
    wire::ReplayLog &log = m_session->sent;
    const QByteArrayView unsent = log.unsent();
    const quint64 earlier = log.packetsInFlight();
    log.markAllSent();
    m_shared.totals.packetsOut += qint64(log.packetsInFlight() - earlier);
    if (tap)
        tap->sent(unsent);
    return unsent;
}

void ClientConnection::write()
{
    m_writeScheduled = false;
    if (m_linkIsFull || m_finished)
        return;

    const Outbox::Written written = m_outbox.writeTo(*m_link, takeUnsent());
    m_traffic.bytesOut += written.bytes;
    m_shared.totals.bytesOut += written.bytes;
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
