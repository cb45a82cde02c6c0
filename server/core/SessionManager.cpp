#include "SessionManager.h"

#include "ClientConnection.h"
#include "wire/Secret.h"

#include <QtEndian>

namespace muster {

Session &SessionManager::create(SessionId id, Instant now)
{
    Session &session = m_sessions[id];
    session.id = id;
    session.startedAt = now;
    return session;
}

void SessionManager::remove(Session &session)
{
    Q_ASSERT(session.isAway());
    stopWaiting(session);
    m_formerTokens.erase(session.id);
    m_sessions.erase(SessionId(session.id));
}

void SessionManager::attach(Session &session, ClientConnection &connection)
{
    stopWaiting(session);
    session.connection = &connection;
    session.remote = connection.remote();
    session.address = session.remote.group();
    connection.setSession(&session);
    m_connectedFrom.add(session.remote);
}

void SessionManager::detach(Session &session)
{
    ClientConnection &connection = *std::exchange(session.connection, nullptr);
    connection.setSession(nullptr);
    session.lastHeardAt = connection.lastHeardAt();
    session.traffic.bytesIn += connection.traffic().bytesIn;
    session.traffic.bytesOut += connection.traffic().bytesOut;
    m_connectedFrom.remove(session.remote);
}

void SessionManager::startWaiting(Session &session, Instant since, Instant until)
{
    stopWaiting(session);
    session.awaySince = since;
    session.awayUntil = until;
    m_expiries.add(session.id, until);
    m_away.add(session.id, since);
    if (!session.remote.isLoopback())
        m_awayFrom[session.address].add(session.id, since);
}

void SessionManager::stopWaiting(Session &session)
{
    m_expiries.remove(session.id, std::exchange(session.awayUntil, Never));
    m_away.remove(session.id, session.awaySince);
    if (const auto fromThere = m_awayFrom.find(session.address); fromThere != m_awayFrom.end()) {
        fromThere->second.remove(session.id, session.awaySince);
        if (fromThere->second.size() == 0)
            m_awayFrom.erase(fromThere);
    }
}

Bytes SessionManager::tokenOf(const Session &session)
{
    const std::array words{quint64(session.id), session.secret[0], session.secret[1]};
    QByteArray token(sizeof words, Qt::Uninitialized);
    qToBigEndian<quint64>(words.data(), words.size(), token.data());
    return token;
}

SessionId SessionManager::idIn(ByteView token)
{
    return SessionId{token.size() < qsizetype(sizeof(quint64)) ? 0 : qFromBigEndian<quint64>(token.data())};
}

Session *SessionManager::findByToken(ByteView token)
{
    Session *session = find(idIn(token));
    return session && !session->plain && secretsMatch(tokenOf(*session), token) ? session : nullptr;
}

Bytes SessionManager::formerTokenOf(const Session &session) const
{
    const auto found = m_formerTokens.find(session.id);
    return found == m_formerTokens.end() ? Bytes() : found->second.first;
}

Session *SessionManager::findByFormerToken(ByteView token)
{
    Session *session = find(idIn(token));
    return session && secretsMatch(formerTokenOf(*session), token) ? session : nullptr;
}

void SessionManager::restoreTokens(Session &session, ByteView token, const Bytes &former)
{
    qFromBigEndian<quint64>(token.sliced(sizeof(SessionId)).data(), std::ssize(session.secret),
                            session.secret.data());
    if (!former.empty())
        setFormerToken(session, former, {});
}

Session *SessionManager::surplusAway(const Limits &limits, const RemoteKey &remote)
{
    const auto fromThere = m_awayFrom.find(remote.group());
    if (fromThere != m_awayFrom.end() && qint64(fromThere->second.size()) > limits.maxPerAddress)
        return find(fromThere->second.first());
    return awayCount() > limits.maxSessions ? find(m_away.first()) : nullptr;
}

} // namespace muster
