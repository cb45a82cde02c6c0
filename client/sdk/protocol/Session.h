#pragma once

#include "protocol/Allowance.h"
#include "wire/ReceiveCounter.h"

namespace muster::sdk {

class Link;

/// What the server granted, which outlives any link, and the uncounted packets that keep it up.
class Session
{
public:
    Session(const wire::HelloAck &grant, Instant now);

    SessionId id() const { return m_grant.sessionId; }
    Instant startedAt() const { return m_startedAt; }
    Duration idleTimeout() const { return std::chrono::milliseconds(m_grant.idleMs); }
    Duration resumeWindow() const { return std::chrono::milliseconds(m_grant.resumeMs); }

    /// The Hello to send now on a new link, which the rates allow from mayResumeAt().
    wire::Hello resumeHello(WatchFlags watch, Instant now);
    Instant mayResumeAt() const { return m_allowance.solventAt(); }

    /// HelloAck has arrived on a link whose Hello named `watch`.
    void attach(WatchFlags watch, Instant now);

    /// Brings the next Ping forward, as far as the rates allow.
    void pingSoon(Instant now) { m_nextPing = now; }

    void count(const wire::Frame &frame, Instant now) { m_received.count(frame.bytes.size(), now); }

    /// The lists that the server was last asked for.
    WatchFlags watching() const { return m_watching; }

    /// Sends whichever of Ack, Watch and Ping is due.
    void sendDue(Link &link, WatchFlags wanted, Instant now);
    Instant nextDue(WatchFlags wanted) const;

    /// Nothing for a Pong that no Ping on this link asked for.
    static std::optional<Duration> roundTrip(const wire::Pong &pong, const Link &link, Instant now);

private:
    Instant watchDue(WatchFlags wanted) const;
    Instant pingDue() const;

    wire::HelloAck m_grant;
    Instant m_startedAt;
    wire::ReceiveCounter m_received;
    Allowance m_allowance;
    WatchFlags m_watching;
    Instant m_nextWatch;
    Instant m_nextPing;
};

} // namespace muster::sdk
