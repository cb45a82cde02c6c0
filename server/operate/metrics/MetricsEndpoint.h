#pragma once

#include "admin/Status.h"
#include "text/Endpoint.h"

#include <QThread>

#include <functional>

namespace muster::metrics {

/// Serves `/metrics` over HTTP on a thread of its own, so that a slow scraper delays no player.
class MetricsEndpoint
{
public:
    /// Called for each scrape, on that thread.
    using StatusSource = std::function<admin::Status()>;

    /// The most that it holds open.
    static constexpr int Descriptors = 16;

    explicit MetricsEndpoint(StatusSource source);
    ~MetricsEndpoint();

    /// Starts serving, and returns the URL to scrape. Call it once.
    Result<QString> open(Endpoint address);

private:
    StatusSource m_source;
    QThread m_thread;
};

} // namespace muster::metrics
