#include "World.h"

#include <QDebug>

namespace muster::simulation {

using namespace Qt::StringLiterals;

void World::runFor(Duration duration)
{
    constexpr int MostJobsInAnInstant = 100'000;
    const Instant end = m_now + duration;
    int jobsThisInstant = 0;
    while (m_failure.isEmpty() && !m_jobs.empty() && m_jobs.begin()->first <= end) {
        const auto job = m_jobs.extract(m_jobs.begin());
        jobsThisInstant = std::exchange(m_now, job.key()) == job.key() ? jobsThisInstant + 1 : 0;
        if (jobsThisInstant > MostJobsInAnInstant)
            fail(u"Something keeps asking to be woken at once"_s);
        job.mapped()();
    }
    m_now = end;
}

void World::fail(const QString &what)
{
    if (m_failure.isEmpty())
        m_failure = u"after %1 ms: "_s.arg(toMilliseconds(m_now - Start)) + what;
}

void World::trace(const QString &line) const
{
    if (m_traced)
        qInfo().noquote() << toMilliseconds(m_now - Start) << line;
}

Alarm::Alarm(World &world, std::function<void()> ring)
    : m_world(world), m_state(std::make_shared<State>(State{std::move(ring)}))
{
}

void Alarm::setBy(Instant deadline)
{
    if (deadline >= m_state->due)
        return;
    m_state->due = deadline;
    m_world.at(deadline, [weak = std::weak_ptr(m_state), deadline] {
        if (const auto state = weak.lock(); state && state->due == deadline) {
            state->due = Never;
            state->ring();
        }
    });
}

} // namespace muster::simulation
