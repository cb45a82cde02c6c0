#pragma once

#include "AddressCounts.h"
#include "Limits.h"
#include "Session.h"
#include "wire/Deadlines.h"

#include <unordered_map>

namespace muster {

/// Owns the sessions, hands out their ids, and knows which are connected and which away.
class SessionManager
{
public:
    SessionId nextId() { return SessionId{++m_lastId}; }
    SessionId lastId() const { return SessionId{m_lastId}; }
    void countOnFrom(SessionId last) { m_lastId = quint64(last); }

    /// A new session has no connection and no deadline until attach().
    Session &create(SessionId id, Instant now);
    void remove(Session &session);

    void attach(Session &session, ClientConnection &connection);
    void detach(Session &session);

    /// Starts the resume window of a detached session. attach() and remove() stop it.
    void startWaiting(Session &session, Instant since, Instant until);

    Session *find(SessionId id)
    {
        const auto found = m_sessions.find(id);
        return found == m_sessions.end() ? nullptr : &found->second;
    }

    static Bytes tokenOf(const Session &session);
    static SessionId idIn(ByteView token); ///< As claimed; 0 if it is too short.
    Session *findByToken(ByteView token);

    /// The token that a session's last rejoin replaced, if it has had one.
    Bytes formerTokenOf(const Session &session) const;
    Session *findByFormerToken(ByteView token);
    void setFormerToken(const Session &session, Bytes token, SessionId connection)
    {
        m_formerTokens[session.id] = {std::move(token), connection};
    }
    SessionId connectionOfLastRejoin(const Session &session) const
    {
        return m_formerTokens.at(session.id).second;
    }
    void restoreTokens(Session &session, ByteView token, const Bytes &former);

    /// An away session whose window has run out, if there is one.
    Session *expired(Instant now) { return nextExpiry() <= now ? find(m_expiries.first()) : nullptr; }
    Instant nextExpiry() const { return m_expiries.next(); }

    /// The longest away, if more are away than `limits` allow in all or from `remote`.
    Session *surplusAway(const Limits &limits, const RemoteKey &remote);

    std::unordered_map<SessionId, Session> &all() { return m_sessions; }
    const std::unordered_map<SessionId, Session> &all() const { return m_sessions; }
    qint64 awayCount() const { return qint64(m_away.size()); }
    qint64 connectedCount() const { return std::ssize(m_sessions) - awayCount(); }
    qint64 connectedFrom(const RemoteKey &remote) const { return m_connectedFrom.of(remote); }

private:
    void stopWaiting(Session &session);

    std::unordered_map<SessionId, Session> m_sessions;
    AddressCounts m_connectedFrom;
    std::unordered_map<SessionId, std::pair<Bytes, SessionId>> m_formerTokens; ///< With who replaced each.
    Deadlines<SessionId> m_expiries;
    Deadlines<SessionId> m_away; ///< By when they went, as are the next.
    std::map<AddressGroup, Deadlines<SessionId>> m_awayFrom;
    quint64 m_lastId = 0;
};

} // namespace muster
