#pragma once

#include "admin/Status.h"
#include "util/Endpoint.h"

#include <functional>
#include <memory>

namespace muster::metrics {

/// Serves `/metrics` over HTTP on threads of its own, so that a slow scraper delays no player.
class MetricsEndpoint
{
public:
    /// Called for each scrape, on one of those threads.
    using StatusSource = std::function<admin::Status()>;

    /// The most that it holds open.
    static constexpr int Descriptors = 16;

    explicit MetricsEndpoint(StatusSource source);
    ~MetricsEndpoint();

    /// Starts serving, and returns the URL to scrape.
    Result<QString> open(Endpoint address);

private:
    struct Exposition;

    StatusSource m_source;
    std::unique_ptr<Exposition> m_exposition;
};

} // namespace muster::metrics
