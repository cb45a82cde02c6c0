#pragma once

#include "admin/Status.h"

#include <QElapsedTimer>

#include <optional>

namespace muster::monitor {

/// A server's load over about one second. Packets and bytes are rates, per second.
struct Sample {
    qint64 atMs = 0;       ///< On the monitor's own scale, which runs on across restarts of the server.
    bool afterGap = false; ///< Nothing is known of the time before it.
    double sessions = 0;
    double awaySessions = 0;
    double packetsIn = 0;
    double packetsOut = 0;
    double bytesIn = 0;
    double bytesOut = 0;
    double meanTurnUs = 0;
    double longestTurnUs = 0;
};

/// The last hour's samples, worked out from the server's totals.
class History
{
public:
    static constexpr qint64 SpanMs = 3'600'000;

    /// Returns whether this made a new sample.
    bool add(const admin::Status &status);

    /// The next status may come from another process, so its totals cannot be compared with the last.
    void interrupt() { m_previous.reset(); }

    const QList<Sample> &samples() const { return m_samples; }

private:
    void begin(const admin::Status &status);

    QList<Sample> m_samples;
    std::optional<admin::Status> m_previous;
    qint64 m_nowMs = 0; ///< The time of m_previous.
    bool m_afterGap = true;
    QElapsedTimer m_sincePrevious;
};

} // namespace muster::monitor
