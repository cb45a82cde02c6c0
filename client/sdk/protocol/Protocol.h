#pragma once

#include "protocol/Backoff.h"
#include "protocol/EventQueue.h"
#include "protocol/Link.h"
#include "protocol/Outbox.h"
#include "protocol/Session.h"

namespace muster::sdk {

struct Settings {
    QString name;
    QString ticket;
    QString caFile;
    WatchFlags watch = WatchFlag::Roster | WatchFlag::Rooms;
    bool autoReconnect = true;
    int outboxLimit = 1024 * 1024;

    /// The Hello that asks for a new session, or why no server would take it.
    Result<wire::Hello> hello() const;
};

/// The client's side of the protocol, from dialling to the end of a session. It has no socket, timer or
/// clock, and calls nobody back: its owner pulls one event at a time, and may call anything in between.
///
/// A turn is listen(), nextEvent() until there is none, advance(). The next is due at deadline().
/// An owner that cannot take events yet calls readAhead() in place of nextEvent().
class Protocol
{
public:
    using State = Client::State;

    Protocol(Dialer &dialer, quint32 seed);

    Settings settings;

    void start(const Endpoint &server, Instant now);
    void leave(Instant now);
    void dropLink(Duration pause, Instant now);

    /// Why a request of this size cannot be submitted, if it cannot.
    std::optional<RequestError::Cause> obstacle(qsizetype size) const;
    quint64 submit(const QByteArray &packet) { return m_outbox.add(packet); }

    void listen(Instant now);

    /// False if there is none.
    bool nextEvent(Event &next, Instant now);
    bool hasQueuedEvents() const { return !m_events.isEmpty(); }

    /// Handles all that has arrived, and queues its events. A full queue costs the link, which is not
    /// dialled again until there is room: the server keeps the rest meanwhile, as for any lost link.
    void readAhead(Instant now);

    /// Gives up on the session, because the packet from nextEvent() was malformed.
    void rejectPacket(Instant now);

    /// Gives up, dials and sends, as far as each is due.
    void advance(Instant now);
    Instant deadline() const;

    State state() const { return m_state; }
    const std::optional<Endpoint> &server() const { return m_server; }
    SessionId sessionId() const { return m_session ? m_session->id() : m_endedUnheard; }
    std::optional<Duration> roundTrip() const { return m_roundTrip; }
    int unconfirmed() const { return m_outbox.unconfirmed(); }

private:
    // Protocol.cpp: the life of links and sessions.
    void dial(Instant now);
    void closeLink(const wire::Goodbye &goodbye);
    void loseLink(Disconnection why, Instant now);
    void endSession(Disconnection why, Instant now);
    void rejectServer(CloseReason reason, Instant now);
    void endBrokenSession(CloseReason reason, Instant now);
    void startOver(bool retrying, Instant now);
    void timeOut(Instant now);
    void sendDue(Instant now);
    void setState(State state);
    void setRoundTrip(std::optional<Duration> roundTrip);
    Duration patience() const;
    Instant linkDeadline() const;
    Instant dialDue() const;

    // ProtocolInput.cpp: what the server says.
    bool takeNext(Instant now);
    bool take(const wire::Frame &frame, Instant now);
    void takeBeforeHelloAck(const wire::Frame &frame, Instant now);
    void handle(const wire::HelloAck &ack, Instant now);
    void handle(const wire::Goodbye &goodbye, Instant now);
    void handle(const wire::Ping &ping, Instant now);
    void handle(const wire::Pong &pong, Instant now);
    void handle(const wire::Ack &ack, Instant now);
    void handle(const wire::Error &error, Instant now);
    void startSession(const wire::HelloAck &ack, Instant now);

    Dialer &m_dialer;
    std::optional<Endpoint> m_server;
    State m_state = State::Offline;
    std::optional<Link> m_link;
    wire::Hello m_hello; ///< As sent on m_link.
    std::optional<Session> m_session;
    Outbox m_outbox;
    Backoff m_connectBackoff;
    Backoff m_resumeBackoff;
    Instant m_dialAt = Never;
    Instant m_giveUpAt = Never; ///< On resuming.
    std::optional<Duration> m_roundTrip;
    EventQueue m_events;

    /// A session whose end is still queued. The game acts on what it has heard, so until it hears this, no
    /// other session starts and no request is taken for one.
    SessionId m_endedUnheard{};
};

} // namespace muster::sdk
