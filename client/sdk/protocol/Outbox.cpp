#include "protocol/Outbox.h"

#include "protocol/Link.h"
#include "protocol/Sentences.h"
#include "wire/RoomRequests.h"

namespace muster::sdk {
namespace {

using Cause = RequestError::Cause;

QByteArray withOwnId(const QByteArray &packet, SessionId id)
{
    const wire::Frame frame = wire::frameAt(packet.data());
    if (frame.type != wire::SetProperty::type)
        return packet;
    auto request = *wire::decode<wire::SetProperty>(frame.body());
    if (request.owner == Outbox::OwnId)
        request.owner = id;
    return wire::encode(request);
}

} // namespace

std::optional<Cause> Outbox::pastLimits(qsizetype size) const
{
    if (size > m_queue.maxPacket)
        return Cause::TooLarge;
    if (m_queue.allowance.availableAt(1, size) == Never)
        return Cause::OverBandwidth;
    return std::nullopt;
}

std::optional<Cause> Outbox::obstacle(qsizetype size, qsizetype outboxLimit) const
{
    if (const auto cause = pastLimits(size))
        return cause;
    // An empty outbox takes anything, so that trying again after allConfirmed() always helps.
    const qsizetype held = m_queue.earlyBytes + m_queue.log.unacknowledgedBytes();
    return held > 0 && held + size > outboxLimit ? std::optional(Cause::OutboxFull) : std::nullopt;
}

quint64 Outbox::add(const QByteArray &packet)
{
    if (m_queue.open) {
        m_queue.log.append(packet);
    } else {
        m_queue.early.append(packet);
        m_queue.earlyBytes += packet.size();
    }
    m_queue.unsettled = true;
    return ++m_lastId;
}

QList<RequestError> Outbox::open(const wire::HelloAck &session, qsizetype helloSize, Instant now)
{
    const QList<QByteArray> early = std::move(m_queue.early);
    m_queue = {.allowance = Allowance(session, Allowance::RequestShare),
               .maxPacket = session.maxPacket,
               .open = true,
               .unsettled = !early.isEmpty()};
    m_queue.allowance.spend(1, helloSize, now);

    QList<RequestError> errors;
    quint64 id = m_idsBeforeSession;
    for (const QByteArray &packet : early) {
        ++id;
        if (const auto cause = pastLimits(packet.size())) {
            m_queue.ruledOut.append(id);
            errors.append(requestError(id, wire::frameAt(packet.data()).type, *cause));
        } else {
            m_queue.log.append(withOwnId(packet, session.sessionId));
        }
    }
    return errors;
}

int Outbox::abandon()
{
    const int count = unacknowledged();
    m_queue = {};
    m_idsBeforeSession = m_lastId;
    return count;
}

bool Outbox::confirm(quint64 count, Instant now)
{
    wire::ReplayLog &log = m_queue.log;
    const quint64 countBefore = log.acknowledgedCount();
    const qsizetype bytesBefore = log.unacknowledgedBytes();
    if (!log.acknowledge(count))
        return false;
    m_queue.allowance.spend(log.acknowledgedCount() - countBefore, bytesBefore - log.unacknowledgedBytes(),
                            now);
    return true;
}

bool Outbox::resumeFrom(quint64 count, Instant now)
{
    if (!m_queue.log.canResumeFrom(count) || !confirm(count, now))
        return false;
    m_queue.log.resumeFrom(count);
    return true;
}

bool Outbox::settle()
{
    return awaitsPong() && std::exchange(m_queue.unsettled, false);
}

void Outbox::sendDue(Link &link, Instant now)
{
    while (nextDue() <= now) {
        link.sendEncoded(m_queue.log.nextUnsent());
        m_queue.log.markNextSent();
    }
}

Instant Outbox::nextDue() const
{
    const wire::ReplayLog &log = m_queue.log;
    if (!log.hasUnsent())
        return Never;
    return m_queue.allowance.availableAt(log.packetsInFlight() + 1,
                                         log.bytesInFlight() + log.nextUnsent().size());
}

int Outbox::unconfirmed() const
{
    return awaitsPong() ? 1 : unacknowledged();
}

int Outbox::unacknowledged() const
{
    return int(m_queue.early.size()) + int(m_queue.log.appendedCount() - m_queue.log.acknowledgedCount());
}

quint64 Outbox::idOf(quint64 count) const
{
    quint64 id = m_idsBeforeSession + count;
    for (const quint64 skipped : m_queue.ruledOut)
        id += skipped <= id ? 1 : 0;
    return id;
}

} // namespace muster::sdk
