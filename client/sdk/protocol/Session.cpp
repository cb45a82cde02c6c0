#include "protocol/Session.h"

#include "protocol/Link.h"

namespace muster::sdk {
namespace {

/// Changes of mind in between are merged, as each can cost the server a whole list.
constexpr Duration WatchInterval = 250ms;

quint64 stampFor(const Link &link, Instant now)
{
    return (now - link.openedAt()) / 1us;
}

} // namespace

Session::Session(const wire::HelloAck &grant, Instant now)
    : m_grant(grant), m_startedAt(now), m_allowance(grant, Allowance::UpkeepShare)
{
}

wire::Hello Session::resumeHello(WatchFlags watch, Instant now)
{
    wire::Hello hello{.watch = watch, .token = m_grant.token, .received = m_received.acknowledge()};
    m_allowance.spend(1, wire::encodedSize(hello), now);
    return hello;
}

void Session::attach(WatchFlags watch, Instant now)
{
    m_watching = watch;
    pingSoon(now);
}

void Session::sendDue(Link &link, WatchFlags wanted, Instant now)
{
    const auto sendCharged = [&](const auto &packet) {
        link.send(packet);
        m_allowance.spend(1, wire::encodedSize(packet), now);
    };
    if (m_received.ackDue() <= now)
        link.send(wire::Ack{m_received.acknowledge()});
    if (watchDue(wanted) <= now) {
        m_watching = wanted;
        m_nextWatch = now + WatchInterval;
        sendCharged(wire::Watch{wanted});
    }
    if (pingDue() <= now) {
        m_nextPing = now + idleTimeout() / 3;
        sendCharged(wire::Ping{stampFor(link, now)});
    }
}

Instant Session::nextDue(WatchFlags wanted) const
{
    return std::min({m_received.ackDue(), watchDue(wanted), pingDue()});
}

Instant Session::watchDue(WatchFlags wanted) const
{
    return wanted == m_watching ? Never : std::max(m_nextWatch, m_allowance.solventAt());
}

Instant Session::pingDue() const
{
    return std::max(m_nextPing, m_allowance.solventAt());
}

std::optional<Duration> Session::roundTrip(const wire::Pong &pong, const Link &link, Instant now)
{
    const quint64 present = stampFor(link, now);
    if (pong.stamp > present)
        return std::nullopt;
    return std::chrono::microseconds(present - pong.stamp);
}

} // namespace muster::sdk
