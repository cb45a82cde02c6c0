#pragma once

#include "wire/ListPackets.h"

#include <QBitArray>
#include <QHash>

namespace muster::bench {

/// The roster as each of many watchers holds it, and whether that is right. Only sessions named to expect()
/// are judged, so real players may come and go meanwhile.
class RosterViews
{
public:
    explicit RosterViews(int watchers) : m_views(watchers) {}

    void expect(SessionId session, bool listed);

    /// Takes a RosterUpdate's body. Throws Failure if it is malformed.
    void apply(int watcher, ByteView body);

    bool agrees(int watcher) const;

private:
    /// A set of sessions is a bit for each slot; a session gets its slot when it is first seen.
    using Sessions = QBitArray;

    struct Change {
        wire::PartFlags part;
        Sessions listed;
        Sessions mentioned;
    };
    struct View {
        Sessions listed;
        bool whole = false;
    };

    void put(Sessions &sessions, SessionId session, bool member);
    const Change &decoded(ByteView body);

    QHash<SessionId, qsizetype> m_slots;
    QHash<QByteArray, Change> m_changes; ///< Thousands of watchers get the same bytes: decode them once.
    std::vector<View> m_views;
    Sessions m_judged;
    Sessions m_expected;
};

} // namespace muster::bench
