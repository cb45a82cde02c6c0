#pragma once

#include "wire/Time.h"

#include <QtGlobal>

namespace muster::cluster {

/// Orders events across nodes. A stamp is the wall clock in microseconds, but always above every stamp seen
/// so far, so that clocks which disagree cannot put an effect before its cause.
class Stamps
{
public:
    Stamps(quint64 startedAtUs, const Instant &now) : m_startedAtUs(startedAtUs), m_start(now), m_now(now) {}

    quint64 next() { return m_latest = qMax(m_latest + 1, m_startedAtUs + quint64((m_now - m_start) / 1us)); }
    void see(quint64 stamp) { m_latest = qMax(m_latest, stamp); }

private:
    quint64 m_startedAtUs;
    Instant m_start;
    const Instant &m_now;
    quint64 m_latest = 0;
};

} // namespace muster::cluster
