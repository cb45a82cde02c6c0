#pragma once

#include "wire/Deadlines.h"

#include <QAbstractEventDispatcher>

#include <unordered_map>

namespace muster {

/// The timers of an event dispatcher. Every kind is kept precisely.
class TimerQueue
{
public:
    void add(int id, qint64 intervalMs, Qt::TimerType type, QObject *owner);
    bool remove(int id);
    QList<QAbstractEventDispatcher::TimerInfo> timersOf(QObject *owner) const;

    /// Rounded up; -1 for an unknown timer, or for none at all.
    int millisecondsLeft(int id) const;
    int millisecondsToNext() const;

    /// Fires each due timer once, and says whether there was one. Handlers may add and remove timers.
    bool fireDue();

private:
    struct Timer {
        QObject *owner;
        std::chrono::milliseconds interval;
        Qt::TimerType type;
        Instant dueAt;
    };

    std::unordered_map<int, Timer> m_timers;
    std::set<std::pair<QObject *, int>> m_byOwner;
    Deadlines<int> m_deadlines;
};

} // namespace muster
