#pragma once

#include "BenchOptions.h"
#include "measure/Histogram.h"

#include <QThread>

#include <mutex>

namespace muster::bench {

/// A client in no room that pings every few milliseconds, on its own thread so that the tester's other work
/// is not in its times.
class Bystander final : private QThread
{
public:
    /// Returns once it has had an answer.
    explicit Bystander(const Options &options);
    ~Bystander() override;

    /// Those since the last call, and one more. Throws the Failure that ended its link, if one did.
    Histogram takeRoundTrips();

private:
    void run() override;

    const Options &m_options;
    std::mutex m_mutex;
    Histogram m_roundTrips;
    std::atomic<int> m_count = 0;
    Failure m_failure;
};

} // namespace muster::bench
