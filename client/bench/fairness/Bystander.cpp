#include "fairness/Bystander.h"

#include "fairness/BurstClient.h"

namespace muster::bench {

Bystander::Bystander(const Options &options) : m_options(options)
{
    start();
    takeRoundTrips();
}

Bystander::~Bystander()
{
    requestInterruption();
    wait();
}

Histogram Bystander::takeRoundTrips()
{
    for (const int before = m_count; m_count == before;) {
        if (wait(1))
            throw Failure(m_failure);
    }
    const std::scoped_lock lock(m_mutex);
    return std::exchange(m_roundTrips, {});
}

void Bystander::run()
{
    try {
        Loop loop(m_options);
        BurstClient client(loop, 0);
        for (Instant sentAt = Clock::now(); !isInterruptionRequested(); client.send({})) {
            const Instant deadline = sentAt + m_options.timeout;
            while (client.isBusy() && Clock::now() < deadline)
                loop.turn(deadline);
            if (client.isBusy())
                throw Failure{QStringLiteral("The server did not answer a bystander within --timeout.")};
            {
                const std::scoped_lock lock(m_mutex);
                m_roundTrips.add(Clock::now() - sentAt);
            }
            ++m_count;
            msleep(3); // Within the default --max-rate.
            sentAt = Clock::now();
        }
    } catch (const Failure &failure) {
        m_failure = failure;
    }
}

} // namespace muster::bench
