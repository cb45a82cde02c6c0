#include "players/MusterPlayer.h"

#include "util/Text.h"
#include "util/Units.h"
#include "wire/Codec.h"
#include "wire/ListPackets.h"
#include "wire/RoomEvents.h"
#include "wire/RoomRequests.h"

namespace muster::bench {
namespace {

using namespace Qt::StringLiterals;

[[noreturn]] void failAsGarbled()
{
    throw Failure{u"The server does not speak Muster's protocol. Check the address and --target."_s};
}

template <typename Packet>
Packet unpack(const wire::Frame &frame)
{
    std::optional<Packet> packet = wire::decode<Packet>(frame.body());
    if (!packet)
        failAsGarbled();
    return std::move(*packet);
}

QString describeRates(const wire::HelloAck &terms)
{
    QStringList limits;
    if (terms.maxRate > 0)
        limits << u"%1 packets"_s.arg(terms.maxRate);
    if (terms.maxBandwidth > 0)
        limits << formatSize(terms.maxBandwidth);
    return limits.join(u" and ");
}

QString adviceFor(CloseReason reason, const wire::HelloAck &terms)
{
    switch (reason) {
    case CloseReason::TooFast:
        return u" It allows a session %1 a second. Send less, or start the server with --max-rate 0 "
               "--max-bandwidth 0."_s.arg(describeRates(terms));
    case CloseReason::ServerFull:
        return u" Lower --sessions, or raise the server's --max-sessions, its --max-per-address or its limit "
               "on open files."_s;
    case CloseReason::BadFrame:
        return u" Lower --size, or raise the server's --max-packet of %1."_s.arg(formatSize(terms.maxPacket));
    case CloseReason::SlowReader:
        return u" Messages piled up faster than this machine read them. Send less, or raise the server's "
               "--max-backlog."_s;
    case CloseReason::ResumeRefused:
        return u" The session was away for longer than the server's --resume-window, or too many were."_s;
    case CloseReason::Unauthorized:
        return u" It requires tickets, which the load tester does not have."_s;
    default:
        return {};
    }
}

QString explainGoodbye(const wire::Goodbye &goodbye, const wire::HelloAck &terms, int player)
{
    const QString words = goodbye.text.isEmpty() ? QString() : u", "_s + inQuotes(goodbye.text);
    return u"The server sent session %1 away (%2%3).%4"_s.arg(
        QString::number(player + 1), nameOf(goodbye.reason), words, adviceFor(goodbye.reason, terms));
}

} // namespace

void MusterPlayer::sendCounted(const auto &packet)
{
    wire::encodeInto(stage().scratch, packet);
    m_log.append(stage().scratch);
    if (isLinked() && m_phase != Phase::Resuming)
        sendUnsent();
}

void MusterPlayer::sendUnsent()
{
    for (; m_log.hasUnsent(); m_log.markNextSent())
        write(m_log.nextUnsent());
}

void MusterPlayer::enter(const Place &place)
{
    m_log = {};
    m_received = {};
    const WatchFlags watch = place.watchesRoster ? WatchFlag::Roster : WatchFlags();
    if (place.founder)
        sendCounted(wire::JoinRoom{.code = static_cast<const MusterPlayer *>(place.founder)->m_roomCode});
    else if (place.seats > 0)
        sendCounted(wire::CreateRoom{.seats = quint16(place.seats), .flags = RoomFlag::Private});
    greet({.watch = watch, .name = u"bench-%1"_s.arg(index() + 1)}, Phase::Greeting);
}

void MusterPlayer::resume()
{
    greet({.token = m_terms.token, .received = m_received.acknowledge()}, Phase::Resuming);
}

void MusterPlayer::greet(const wire::Hello &hello, Phase phase)
{
    m_phase = phase;
    m_reader = wire::PacketReader();
    QByteArray greeting = wire::encode(hello);
    for (; phase == Phase::Greeting && m_log.hasUnsent(); m_log.markNextSent())
        greeting.append(m_log.nextUnsent());
    openLink(greeting);
}

void MusterPlayer::send(QByteArrayView payload)
{
    sendCounted(wire::Send{.payload = {payload}});
}

void MusterPlayer::ping()
{
    write(wire::encode(wire::Ping{}));
}

void MusterPlayer::leave()
{
    write(wire::encode(wire::Goodbye{CloseReason::Leaving}));
    m_phase = Phase::Leaving;
}

void MusterPlayer::linkEnded(const QString &problem)
{
    if (m_phase == Phase::Leaving)
        Player::leave();
    else
        Player::linkEnded(problem);
}

void MusterPlayer::receive(QByteArrayView bytes, Instant now)
{
    using Read = wire::PacketReader::Result;
    if (m_phase == Phase::Leaving)
        return;
    m_reader.feed(bytes);
    wire::Frame frame;
    for (Read read; (read = m_reader.next(frame)) != Read::NeedMoreData;) {
        if (read == Read::InvalidPacket)
            failAsGarbled();
        if (!wire::isCounted(frame.type))
            handleUncounted(frame);
        else if (m_phase == Phase::Live)
            handleCounted(frame, now);
    }
    acknowledgeIfDue(now);
}

void MusterPlayer::handleCounted(const wire::Frame &frame, Instant now)
{
    m_received.count(frame.bytes.size(), now);
    if (frame.type == wire::Message::type) {
        stage().audience.onMessage(index(), unpack<wire::Message>(frame).payload.bytes, now);
    } else if (frame.type == wire::RoomState::type) {
        m_roomCode = unpack<wire::RoomState>(frame).code;
    } else if (frame.type == wire::RoomCreated::type || frame.type == wire::RoomJoined::type) {
        stage().audience.onAnswered();
    } else if (frame.type == wire::Error::type) {
        throw Failure{u"The server refused a request of session %1 (%2)."_s.arg(
            QString::number(index() + 1), nameOf(unpack<wire::Error>(frame).code))};
    }
}

void MusterPlayer::handleUncounted(const wire::Frame &frame)
{
    if (frame.type == wire::Ack::type) {
        if (!m_log.acknowledge(unpack<wire::Ack>(frame).received))
            throw Failure{u"The server acknowledged packets that were never sent."_s};
    } else if (frame.type == wire::Ping::type) {
        if (m_phase == Phase::Live)
            write(wire::encode(wire::Pong{unpack<wire::Ping>(frame).stamp}));
    } else if (frame.type == wire::Pong::type) {
        stage().audience.onAnswered();
    } else if (frame.type == wire::RosterUpdate::type) {
        stage().audience.onRosterUpdate(index(), frame.body());
    } else if (frame.type == wire::HelloAck::type) {
        accept(unpack<wire::HelloAck>(frame));
    } else if (frame.type == wire::Goodbye::type) {
        throw Failure{explainGoodbye(unpack<wire::Goodbye>(frame), m_terms, index())};
    }
}

void MusterPlayer::accept(const wire::HelloAck &terms)
{
    const bool awaitsSeat = m_phase == Phase::Greeting && m_log.appendedCount() > 0;
    if (m_phase == Phase::Resuming) {
        if (terms.sessionId != m_terms.sessionId || !m_log.canResumeFrom(terms.received))
            throw Failure{u"The server did not resume session %1 where it had stopped."_s.arg(index() + 1)};
        m_log.resumeFrom(terms.received);
        sendUnsent();
    }
    m_terms = terms;
    m_phase = Phase::Live;
    if (!awaitsSeat)
        stage().audience.onAnswered();
}

void MusterPlayer::acknowledgeIfDue(Instant now)
{
    if (m_received.ackDue() <= now) {
        wire::encodeInto(stage().scratch, wire::Ack{m_received.acknowledge()});
        write(stage().scratch);
    } else if (m_received.ackDue() != Never && !std::exchange(m_alarmSet, true)) {
        stage().loop.wakeAt(m_received.ackDue(), *this);
    }
}

void MusterPlayer::wake(Instant now)
{
    m_alarmSet = false;
    if (isLinked() && m_phase == Phase::Live)
        acknowledgeIfDue(now);
}

} // namespace muster::bench
