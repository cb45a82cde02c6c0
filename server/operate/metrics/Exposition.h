#pragma once

#include "MetricsEndpoint.h"

#include <prometheus/counter.h>
#include <prometheus/registry.h>
#include <prometheus/summary.h>

namespace muster::metrics {

/// The text of a scrape: the server's metrics, and three about the scrapes before it.
class Exposition
{
public:
    explicit Exposition(MetricsEndpoint::StatusSource source);

    QByteArray scrape();

private:
    MetricsEndpoint::StatusSource m_source;
    prometheus::Registry m_registry;
    prometheus::Counter &m_bytes;
    prometheus::Counter &m_scrapes;
    prometheus::Summary &m_latencies;
};

} // namespace muster::metrics
