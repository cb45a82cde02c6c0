#include "linux/TimerQueue.h"

#include <QCoreApplication>

namespace muster {
namespace {

int millisecondsUntil(Instant instant)
{
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(instant - Clock::now()).count();
    return int(std::clamp<qint64>(left, 0, std::numeric_limits<int>::max()));
}

} // namespace

void TimerQueue::add(int id, qint64 intervalMs, Qt::TimerType type, QObject *owner)
{
    const std::chrono::milliseconds interval(intervalMs);
    const Instant dueAt = Clock::now() + interval;
    m_timers.emplace(id, Timer{owner, interval, type, dueAt});
    m_byOwner.emplace(owner, id);
    m_deadlines.add(id, dueAt);
}

bool TimerQueue::remove(int id)
{
    const auto removed = m_timers.extract(id);
    if (removed) {
        m_byOwner.erase({removed.mapped().owner, id});
        m_deadlines.remove(id, removed.mapped().dueAt);
    }
    return bool(removed);
}

QList<QAbstractEventDispatcher::TimerInfo> TimerQueue::timersOf(QObject *owner) const
{
    QList<QAbstractEventDispatcher::TimerInfo> timers;
    for (auto each = m_byOwner.lower_bound({owner, 0}); each != m_byOwner.end() && each->first == owner;
         ++each) {
        const Timer &timer = m_timers.at(each->second);
        timers.emplaceBack(each->second, int(timer.interval.count()), timer.type);
    }
    return timers;
}

int TimerQueue::millisecondsLeft(int id) const
{
    const auto found = m_timers.find(id);
    return found == m_timers.end() ? -1 : millisecondsUntil(found->second.dueAt);
}

int TimerQueue::millisecondsToNext() const
{
    return m_deadlines.next() == Never ? -1 : millisecondsUntil(m_deadlines.next());
}

bool TimerQueue::fireDue()
{
    const Instant now = Clock::now();
    bool fired = false;
    while (const std::optional<int> id = m_deadlines.takeDue(now)) {
        Timer &timer = m_timers.at(*id);
        // Keeps its rhythm where it can, and is never due again in this pass.
        timer.dueAt += timer.interval;
        if (timer.dueAt <= now)
            timer.dueAt = now + timer.interval + Duration(1);
        m_deadlines.add(*id, timer.dueAt);

        QTimerEvent event(*id);
        QCoreApplication::sendEvent(timer.owner, &event);
        fired = true;
    }
    return fired;
}

} // namespace muster
