#pragma once

#include "PacketCapture.h"
#include "wire/Ids.h"

namespace muster {

class ServerLoop;

/// Captures one session for as long as it exists, and puts what the capture records into words.
class Inspector
{
public:
    Inspector(ServerLoop &loop, SessionId session);
    ~Inspector();
    Q_DISABLE_COPY_MOVE(Inspector)

    bool foundSession() const { return m_capture != nullptr; }

    /// What was recorded since the last call.
    QList<admin::TraceEntry> takeEntries();

private:
    admin::TraceEntry describe(const PacketCapture::Record &record) const;

    ServerLoop &m_loop;
    SessionId m_session;
    const PacketCapture *m_capture;
    quint64 m_next;
};

} // namespace muster
