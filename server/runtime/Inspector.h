#pragma once

#include "Tap.h"
#include "util/Vocabulary.h"

namespace muster {

class Host;

/// Taps one session for as long as it exists, and puts what the tap records into words.
class Inspector
{
public:
    Inspector(Host &host, SessionId session);
    ~Inspector();
    Q_DISABLE_COPY_MOVE(Inspector)

    bool foundSession() const { return m_tap != nullptr; }

    /// What was recorded since the last call.
    QList<admin::TraceEntry> takeEntries();

private:
    admin::TraceEntry describe(const Tap::Record &record) const;

    Host &m_host;
    SessionId m_session;
    const Tap *m_tap;
    quint64 m_next;
};

} // namespace muster
