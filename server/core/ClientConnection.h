#pragma once

#include "Heartbeat.h"
#include "Link.h"
#include "Outbox.h"
#include "Session.h"
#include "admin/Status.h"
#include "wire/Codec.h"
#include "wire/PacketReader.h"

#include <memory>
#include <vector>

namespace muster {

class Tap;

/// Ties one link to one session. What is sent waits until the end of the turn and then leaves in one write:
/// first the outbox, then the unsent end of the session's replay log, straight from there.
class ClientConnection
{
public:
    enum class Phase : quint8 {
        Held,    ///< At the door, without a session.
        Open,    ///< Has a session, or is tunnelled.
        Closing, ///< Has none any more; its Goodbye is on the way.
        Gone,    ///< Removed at the end of this turn.
    };

    /// What all the connections of a server have in common.
    struct Shared {
        admin::Totals &totals;
        std::vector<ClientConnection *> writeQueue;
    };

    ClientConnection(SessionId welcomeId, std::unique_ptr<Link> link, const RemoteKey &remote,
                     qsizetype maxPacket, Shared &shared, Instant now);

    /// The id in its Welcome, which also names the connection. A resumed session has another.
    SessionId welcomeId() const { return m_welcomeId; }
    const RemoteKey &remote() const { return m_remote; }
    Session *session() const { return m_session; }
    void setSession(Session *session) { m_session = session; }

    Phase phase() const { return m_phase; }
    bool isClosing() const { return m_phase >= Phase::Closing; }
    void enterPhase(Phase phase);

    /// Borrows `bytes` as PacketReader::feed() does.
    void receive(QByteArrayView bytes, Instant now);
    wire::PacketReader &reader() { return m_reader; }
    qsizetype bytesWaiting() const { return m_reader.bytesWaiting(); }
    Instant lastHeardAt() const { return m_lastHeardAt; }

    /// True once only: for the connection's first packet.
    bool takeFirstTurn() { return std::exchange(m_firstTurn, false); }

    /// Sends a packet that is not kept for replay, after everything sent before it.
    void send(const wire::Record auto &packet) { sendBytes(wire::encode(packet)); }
    void sendBytes(QByteArrayView packet);

    /// Sends a packet that may overtake the replay log, which spares copying that.
    void sendAhead(const wire::Record auto &packet) { append(wire::encode(packet)); }

    /// Sends encoded lists, which are shared and count towards no backlog.
    void sendList(const QByteArray &packets);

    void scheduleWrite()
    {
        if (!std::exchange(m_writeScheduled, true))
            m_shared.writeQueue.push_back(this);
    }
    void write();
    void linkDrained();

    /// Whether the link has refused bytes and not yet drained.
    bool isBehind() const { return m_linkIsFull; }

    /// Unsent bytes that are neither lists nor in the replay log.
    qsizetype backlog() const { return m_linkIsFull ? qMin(m_ownBytes, m_outbox.size()) : 0; }

    const Traffic &traffic() const { return m_traffic; }

    Heartbeat heartbeat;
    Instant deadline = Never; ///< Set through ConnectionManager.
    Tap *tap = nullptr;       ///< While its session is being inspected.
    CloseReason heldFor{};    ///< At the door: what it is told if it does not get in.
    bool tunnelled = false;   ///< Its packets go to the node that has its session.

private:
    void append(QByteArrayView packet);
    QByteArrayView takeUnsent();

    bool m_writeScheduled = false;
    bool m_linkIsFull = false;
    bool m_finished = false;
    bool m_firstTurn = true;
    Phase m_phase = Phase::Held;
    Session *m_session = nullptr;
    Shared &m_shared;
    std::unique_ptr<Link> m_link;
    Outbox m_outbox;
    qsizetype m_ownBytes = 0; ///< Put in the outbox by append() since it was last empty.
    wire::PacketReader m_reader;
    Traffic m_traffic;
    Instant m_lastHeardAt;
    SessionId m_welcomeId;
    RemoteKey m_remote;
};

} // namespace muster
