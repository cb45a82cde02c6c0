#include "Operator.h"

namespace muster {

using namespace Qt::StringLiterals;

bool Operator::kick(SessionId id)
{
    Session *session = m_state.sessions.find(id);
    if (session)
        m_lifecycle.end(*session, CloseReason::Kicked, u"The operator ended this session"_s);
    return session || m_state.neighbours->takeKick(id);
}

qsizetype Operator::changeBans(const BanChanges &changes)
{
    m_state.neighbours->bansChanged(changes);
    return changeBansHere(changes);
}

qsizetype Operator::changeBansHere(const BanChanges &changes)
{
    auto bans = std::make_shared<BanList>(*m_state.bans);
    bans->apply(changes);
    m_state.bans = std::move(bans);
    return expel([this](const RemoteKey &remote) { return m_state.bans->find(remote) != nullptr; },
                 {CloseReason::Banned, u"This address is banned"_s});
}

qsizetype Operator::notify(const QString &text)
{
    m_state.neighbours->notify({text});
    return notifyHere({text});
}

qsizetype Operator::notifyHere(const wire::Notice &notice)
{
    const QByteArray packet = wire::encode(notice);
    qsizetype told = 0;
    for (auto &[id, session] : m_state.sessions.all()) {
        if (session.connection && !session.plain) {
            session.connection->sendBytes(packet);
            ++told;
        }
    }
    return told;
}

void Operator::drain()
{
    m_state.rooms.drain();
}

void Operator::shutDown()
{
    m_state.rooms.closeThoseWithLogic(CloseReason::Shutdown);
    expel([](const RemoteKey &) { return true; }, {CloseReason::Shutdown, u"The server is shutting down"_s});
}

const Tap *Operator::tap(SessionId id)
{
    const Session *session = m_state.sessions.find(id);
    if (!session)
        return nullptr;
    Tap &tap = m_state.taps.try_emplace(id, m_state.now).first->second;
    ++tap.observers;
    if (session->connection)
        session->connection->tap = &tap;
    return &tap;
}

void Operator::untap(SessionId id)
{
    if (--m_state.taps.at(id).observers > 0)
        return;
    if (const Session *session = m_state.sessions.find(id); session && session->connection)
        session->connection->tap = nullptr;
    m_state.taps.erase(id);
}

/// Covers connections at the door and away sessions too. Returns how many sessions ended.
qsizetype Operator::expel(const std::function<bool(const RemoteKey &)> &matches, const wire::Goodbye &why)
{
    std::vector<SessionId> ending;
    for (const auto &[id, session] : m_state.sessions.all()) {
        if (matches(session.remote))
            ending.push_back(id);
    }
    for (auto &[id, connection] : m_state.connections.all()) {
        if (matches(connection.remote()))
            m_lifecycle.close(connection, why);
    }
    for (const SessionId id : ending) {
        if (Session *away = m_state.sessions.find(id))
            m_lifecycle.end(*away, why.reason, why.text);
    }
    return std::ssize(ending);
}

} // namespace muster
