#pragma once

#include "Lifecycle.h"

namespace muster {

/// What the person who runs a server can do to it.
class Operator
{
public:
    Operator(CoreState &state, Lifecycle &lifecycle) : m_state(state), m_lifecycle(lifecycle) {}

    /// False if there is no such session.
    bool kick(SessionId id);

    /// These reach the whole cluster, and return how many local sessions ended or were told.
    qsizetype changeBans(const BanChanges &changes);
    qsizetype notify(const QString &text);

    /// The same for this node alone.
    qsizetype changeBansHere(const BanChanges &changes);
    qsizetype notifyHere(const wire::Notice &notice);

    /// From now on there are no new sessions, rooms or matches.
    void drain();

    /// Says Goodbye to every connection and ends every session.
    void shutDown();

    /// Null if there is no such session. Otherwise the tap lasts until the matching untap().
    const Tap *tap(SessionId id);
    void untap(SessionId id);

    /// While on, sessions are pinged even when not silent, so that their round trips are known.
    void setMeasuringRoundTrips(bool on) { m_state.measuringRoundTrips = on; }

private:
    qsizetype expel(const std::function<bool(const RemoteKey &)> &matches, const wire::Goodbye &why);

    CoreState &m_state;
    Lifecycle &m_lifecycle;
};

} // namespace muster
