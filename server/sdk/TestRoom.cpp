#include "Infos.h"
#include "RoomManager.h"
#include "api/RoomValues.h"
#include "text/Text.h"

#include <muster/TestRoom.h>

#include <QDebug>
#include <QRandomGenerator>

#include <utility>

namespace muster {

/// Plays the server's part for a RoomManager.
class TestRoom::Stage : private RoomOutput
{
public:
    Stage(LogicFactory makeLogic, const RoomOptions &options) : m_setup(wire::requestFor(options))
    {
        rooms.setModes({{options.mode, std::move(makeLogic)}});
    }

    Refusal ask(quint64 from, const wire::RoomRequest &request)
    {
        return rooms.handle({.id = SessionId{from}}, request);
    }

    quint64 enter(const QString &name, const QString &subject, bool spectate)
    {
        const SessionInfo session{.id = SessionId{++m_lastId},
                                  .name = name.toStdString(),
                                  .subject = subject.toStdString(),
                                  .plain = false};
        const bool creates = m_code.empty() && !spectate;
        const Refusal refusal =
            creates ? rooms.handle(session, m_setup)
                    : rooms.handle(session, wire::JoinRoom{{}, m_code, m_setup.password, spectate});
        return refusal ? 0 : m_lastId;
    }

    const Room *room() const { return rooms.all().empty() ? nullptr : &rooms.all().begin()->second; }

    Instant now;
    QString failure;
    std::map<quint64, QList<RoomMessage>> inboxes;
    RoomManager rooms{*this, now, [random = QRandomGenerator(1)]() mutable { return random.generate64(); },
                      [this](const QString &text) {
                          failure = text;
                          qWarning().noquote() << text;
                      }};

private:
    qsizetype deliver(const wire::RoomEvent &event, std::span<const SessionId> to, SessionId except) override
    {
        if (const auto *state = std::get_if<wire::RoomState>(&event))
            m_code = state->code;
        const auto *message = std::get_if<wire::Message>(&event);
        for (const SessionId id : to) {
            if (message && id != except)
                inboxes[quint64(id)].append({quint64(message->from), quint64(id), message->channel,
                                             toQByteArray(message->payload.bytes)});
        }
        return 0;
    }
    void list(const RoomListing & /*room*/) override {}
    void unlist(RoomId /*room*/) override {}
    bool isCodeTaken(const std::string & /*code*/) const override { return false; }

    wire::CreateRoom m_setup;
    std::string m_code;
    quint64 m_lastId = 0;
};

TestRoom::TestRoom(LogicFactory makeLogic, const RoomOptions &options)
    : m_stage(std::make_unique<Stage>(std::move(makeLogic), options))
{
}

TestRoom::~TestRoom() = default;

quint64 TestRoom::join(const QString &name, const QString &subject)
{
    return m_stage->enter(name, subject, false);
}

quint64 TestRoom::spectate(const QString &name)
{
    return m_stage->enter(name, {}, true);
}

void TestRoom::leave(quint64 member, CloseReason reason)
{
    m_stage->rooms.sessionEnded(SessionId{member}, reason);
}

void TestRoom::setAway(quint64 member, bool away)
{
    m_stage->rooms.setAway(SessionId{member}, away);
}

Refusal TestRoom::setReady(quint64 member, bool ready)
{
    return m_stage->ask(member, wire::Ready{ready});
}

Refusal TestRoom::startMatch(quint64 host)
{
    return m_stage->ask(host, wire::StartMatch{});
}

Refusal TestRoom::endMatch(quint64 host)
{
    return m_stage->ask(host, wire::EndMatch{});
}

Refusal TestRoom::kick(quint64 host, quint64 member)
{
    return m_stage->ask(host, wire::KickMember{SessionId{member}});
}

Refusal TestRoom::send(quint64 from, const QByteArray &payload, quint16 channel)
{
    return sendTo(from, 0, payload, channel);
}

Refusal TestRoom::sendTo(quint64 from, quint64 to, const QByteArray &payload, quint16 channel)
{
    return m_stage->ask(from, wire::Send{SessionId{to}, channel, {payload}});
}

Refusal TestRoom::setRoomProperty(quint64 host, const QString &key, const QByteArray &value)
{
    return m_stage->ask(host, wire::SetProperty{{}, key.toStdString(), value});
}

Refusal TestRoom::setMemberProperty(quint64 member, const QString &key, const QByteArray &value)
{
    return m_stage->ask(member, wire::SetProperty{SessionId{member}, key.toStdString(), value});
}

void TestRoom::wait(std::chrono::nanoseconds duration)
{
    const Instant until = m_stage->now + duration;
    while (m_stage->rooms.nextTick() <= until) {
        m_stage->now = m_stage->rooms.nextTick();
        m_stage->rooms.tick();
    }
    m_stage->now = until;
}

QList<RoomMessage> TestRoom::takeMessages(quint64 member)
{
    return std::exchange(m_stage->inboxes[member], {});
}

RoomInfo TestRoom::room() const
{
    return m_stage->room() ? infoOf(*m_stage->room()) : RoomInfo();
}

QList<MemberInfo> TestRoom::members() const
{
    return m_stage->room() ? membersOf(*m_stage->room()) : QList<MemberInfo>();
}

QByteArray TestRoom::roomProperty(const QString &key) const
{
    return m_stage->room() ? toQByteArray(m_stage->room()->properties().value(key.toStdString()))
                           : QByteArray();
}

QByteArray TestRoom::memberProperty(quint64 member, const QString &key) const
{
    const Member *found = m_stage->room() ? m_stage->room()->find(SessionId{member}) : nullptr;
    return found ? toQByteArray(found->properties.value(key.toStdString())) : QByteArray();
}

QString TestRoom::failure() const
{
    return m_stage->failure;
}

char *toString(const Refusal &refusal)
{
    return qstrdup(refusal ? qPrintable(nameOf(*refusal)) : "Accepted");
}

} // namespace muster
