#include "protocol/Protocol.h"

#include "util/Text.h"
#include "util/Units.h"

namespace muster::sdk {
namespace {

using namespace Qt::StringLiterals;

constexpr Duration HandshakeTimeout = 10s;
constexpr Duration LongestConnectWait = 5s;
constexpr Duration LongestResumeWait = 2s;

/// A shorter session counts as a failed attempt, so that a server which ends each at once is not hammered.
constexpr Duration SettledSession = 10s;

/// Whether coming back unasked would defy someone's decision, or could only fail again.
bool isFinal(CloseReason reason)
{
    using R = CloseReason;
    return reason == R::Kicked || reason == R::Banned || reason == R::Replaced || reason == R::Unauthorized
           || reason == R::Version;
}

} // namespace

Result<wire::Hello> Settings::hello() const
{
    if (!isCleanText(name, wire::MaxNameBytes))
        return Failure{u"A name may have %1 bytes and no control characters"_s.arg(wire::MaxNameBytes)};
    wire::Hello hello{.watch = watch, .name = name, .ticket = ticket};
    if (wire::encodedSize(hello) > wire::MaxPacketSize)
        return Failure{u"The ticket is larger than a packet can be"_s};
    return hello;
}

Protocol::Protocol(Dialer &dialer, quint32 seed)
    : m_dialer(dialer), m_connectBackoff(seed), m_resumeBackoff(~seed)
{
}

void Protocol::start(const Endpoint &server, Instant now)
{
    leave(now);
    m_server = server;
    m_connectBackoff.reset();
    m_dialAt = now;
    setState(State::Connecting);
}

void Protocol::leave(Instant now)
{
    if (m_state == State::Connected)
        m_outbox.sendDue(*m_link, now);
    else if (m_state == State::Resuming && !m_link)
        dial(now); // Only to say Goodbye, so that the seat is not held for nothing.
    closeLink({CloseReason::Leaving});
    const int unconfirmed = m_outbox.abandon();
    m_events.dropPackets();
    m_endedUnheard = {};
    if (m_session) {
        m_events.push(event::SessionEnded{
            m_session->id(), {CloseReason::Leaving, u"You left the server"_s, false, unconfirmed}});
    }
    startOver(false, now);
}

void Protocol::dropLink(Duration pause, Instant now)
{
    if (!m_link)
        return;
    loseLink({CloseReason::LinkLost, u"The link was dropped on purpose"_s}, now);
    m_dialAt = std::max(m_dialAt, now + pause);
}

std::optional<RequestError::Cause> Protocol::obstacle(qsizetype size) const
{
    if (m_state == State::Offline || m_endedUnheard != SessionId{})
        return RequestError::Cause::Offline;
    return m_outbox.obstacle(size, settings.outboxLimit);
}

void Protocol::rejectPacket(Instant now)
{
    m_events.dropPackets();
    if (m_session)
        endBrokenSession(CloseReason::Malformed, now);
}

void Protocol::advance(Instant now)
{
    if (m_giveUpAt <= now) {
        closeLink({CloseReason::Leaving});
        endSession({CloseReason::LinkLost, u"The link did not come back in time"_s}, now);
    }
    if (linkDeadline() <= now)
        timeOut(now);
    if (dialDue() <= now)
        dial(now);
    if (m_state == State::Connected)
        sendDue(now);
    if (m_link)
        m_link->flush();
}

Instant Protocol::deadline() const
{
    if (m_state == State::Connected)
        return std::min({linkDeadline(), m_session->nextDue(settings.watch), m_outbox.nextDue()});
    return std::min({linkDeadline(), dialDue(), m_giveUpAt});
}

void Protocol::dial(Instant now)
{
    m_dialAt = Never;
    const Result<wire::Hello> hello =
        m_session ? m_session->resumeHello(settings.watch, now) : settings.hello();
    if (!hello) {
        m_events.push(
            event::AttemptFailed{{CloseReason::Malformed, hello.problem(), false, m_outbox.abandon()}});
        return startOver(false, now);
    }
    m_hello = *hello;
    m_link.emplace(m_dialer.dial(*m_server), now);
    m_link->send(m_hello);
}

void Protocol::closeLink(const wire::Goodbye &goodbye)
{
    if (!m_link)
        return;
    m_link->send(goodbye);
    m_link->close();
    m_link.reset();
}

/// Ends the link, and keeps the session if there is one that the server would keep.
void Protocol::loseLink(Disconnection why, Instant now)
{
    if (!m_session || m_session->resumeWindow() == 0s)
        return endSession(std::move(why), now);
    m_link.reset();
    why.retrying = true;
    const Duration wait = m_resumeBackoff.next(std::min(LongestResumeWait, m_session->resumeWindow() / 4));
    m_dialAt = std::max(now + wait, m_session->mayResumeAt());
    if (m_state == State::Resuming) {
        m_events.push(event::AttemptFailed{why});
        return;
    }
    // The server may notice the loss a whole idle timeout later, and its window opens only then.
    m_giveUpAt = now + m_session->idleTimeout() + m_session->resumeWindow();
    m_events.push(event::LinkLost{why});
    setState(State::Resuming);
}

/// Ends the session or, without one, the attempt to get one.
void Protocol::endSession(Disconnection why, Instant now)
{
    why.retrying = settings.autoReconnect && !isFinal(why.reason);
    if (m_session || !why.retrying)
        why.unconfirmed = m_outbox.abandon();
    if (m_session) {
        m_endedUnheard = m_session->id();
        m_events.push(event::SessionEnded{m_session->id(), why});
    } else {
        m_events.push(event::AttemptFailed{why});
    }
    startOver(why.retrying, now);
}

/// Gives up on a server that broke the protocol.
void Protocol::rejectServer(CloseReason reason, Instant now)
{
    if (m_state == State::Connected)
        return endBrokenSession(reason, now);
    loseLink({reason, u"What answers at %1 is not a Muster server"_s.arg(m_server->hostAndPort())}, now);
}

void Protocol::endBrokenSession(CloseReason reason, Instant now)
{
    closeLink({reason});
    endSession({reason, u"The server at %1 broke the protocol"_s.arg(m_server->hostAndPort())}, now);
}

void Protocol::startOver(bool retrying, Instant now)
{
    if (m_session && now - m_session->startedAt() >= SettledSession)
        m_connectBackoff.reset();
    m_link.reset();
    m_session.reset();
    m_giveUpAt = Never;
    m_dialAt = retrying ? now + m_connectBackoff.next(LongestConnectWait) : Never;
    setState(retrying ? State::Connecting : State::Offline);
}

void Protocol::timeOut(Instant now)
{
    const QString text =
        u"No answer from %1 for %2"_s.arg(m_server->hostAndPort(), formatDuration(patience()));
    closeLink({.reason = CloseReason::IdleTimeout, .resumable = m_session.has_value()});
    loseLink({CloseReason::IdleTimeout, text}, now);
}

void Protocol::sendDue(Instant now)
{
    const WatchFlags before = m_session->watching();
    m_session->sendDue(*m_link, settings.watch, now);
    if (m_session->watching() != before)
        m_events.push(event::Watching{m_session->watching()});
    m_outbox.sendDue(*m_link, now);
}

void Protocol::setState(State state)
{
    if (std::exchange(m_state, state) != state)
        m_events.push(event::StateChanged{state});
    if (state != State::Connected)
        setRoundTrip(std::nullopt);
}

void Protocol::setRoundTrip(std::optional<Duration> roundTrip)
{
    if (std::exchange(m_roundTrip, roundTrip) != roundTrip)
        m_events.push(event::RoundTripChanged{});
}

Duration Protocol::patience() const
{
    if (m_state == State::Connected)
        return m_session->idleTimeout();
    return m_session ? std::min(HandshakeTimeout, m_session->idleTimeout()) : HandshakeTimeout;
}

/// Until HelloAck, bytes do not count as life: they may come from something that is no Muster server.
Instant Protocol::linkDeadline() const
{
    if (!m_link)
        return Never;
    return (m_state == State::Connected ? m_link->lastHeard() : m_link->openedAt()) + patience();
}

Instant Protocol::dialDue() const
{
    return m_events.isFull() || m_endedUnheard != SessionId{} ? Never : m_dialAt;
}

} // namespace muster::sdk
