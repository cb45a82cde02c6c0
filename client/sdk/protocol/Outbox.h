#pragma once

#include "protocol/Allowance.h"
#include "wire/ReplayLog.h"

#include <muster/Values.h>

namespace muster::sdk {

class Link;

/// A session's requests, from the call until the server confirms them, let out at the server's rates.
///
/// A stalled link delivers everything in flight at one instant. So a request is charged only when it is
/// confirmed, and until then holds its part of the allowance: the mirror is never fuller than the original.
///
/// The count in an Ack or HelloAck can overtake the Errors of the requests that it covers, but a Pong that
/// comes after it cannot. So the last request stays unconfirmed until then.
class Outbox
{
public:
    /// Stands for the session's own id as a property's owner, until open() learns it.
    static constexpr SessionId OwnId{~0ULL};

    /// Why a packet of this size cannot be added, if it cannot.
    std::optional<RequestError::Cause> obstacle(qsizetype size, qsizetype outboxLimit) const;

    /// Returns the request's id. Ids are never reused.
    quint64 add(const QByteArray &packet);
    quint64 lastId() const { return m_lastId; }

    /// Starts the session, which has cost one Hello. Returns the waiting requests that its limits rule out.
    QList<RequestError> open(const wire::HelloAck &session, qsizetype helloSize, Instant now);

    /// Forgets the session and its requests, and returns how many the server may not have.
    int abandon();

    /// Both are false for a count that the server cannot have.
    [[nodiscard]] bool confirm(quint64 count, Instant now);
    [[nodiscard]] bool resumeFrom(quint64 count, Instant now);

    /// Whether the server has every request, and only a Pong is missing.
    bool awaitsPong() const { return m_queue.unsettled && unacknowledged() == 0; }

    /// A Pong has come. True if that confirms the last request.
    bool settle();

    void sendDue(Link &link, Instant now);

    /// Never while nothing waits, or only a confirmation can make room.
    Instant nextDue() const;

    int unconfirmed() const;

    /// The id of the session's counted packet number `count`.
    quint64 idOf(quint64 count) const;

private:
    struct Queue {
        QList<QByteArray> early; ///< Made before the server's limits were known.
        qsizetype earlyBytes = 0;
        QList<quint64> ruledOut; ///< Ids of early requests that took no count, ascending.
        wire::ReplayLog log;
        Allowance allowance;
        qsizetype maxPacket = wire::MaxPacketSize;
        bool open = false;
        bool unsettled = false; ///< A request's Error may be yet to come.
    };

    std::optional<RequestError::Cause> pastLimits(qsizetype size) const;
    int unacknowledged() const;

    Queue m_queue;
    quint64 m_lastId = 0;
    quint64 m_idsBeforeSession = 0;
};

} // namespace muster::sdk
