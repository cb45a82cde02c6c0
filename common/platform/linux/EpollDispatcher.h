#pragma once

#include "linux/TimerQueue.h"

#include <array>
#include <vector>

struct epoll_event;

namespace muster {

/// An event dispatcher whose cost for each wake-up follows the sockets that are ready, where that of Qt's own
/// follows all that are open. Give it to QThread::setEventDispatcher() before the thread starts.
class EpollDispatcher final : public QAbstractEventDispatcher
{
public:
    EpollDispatcher();
    ~EpollDispatcher() override;

    /// Hears of a descriptor without the memory and the event delivery of a QSocketNotifier.
    class Handler
    {
    public:
        virtual void ready(quint32 events) = 0;

    protected:
        ~Handler() = default;
    };

    /// `events` are epoll's. With none, the descriptor is not watched.
    void watch(int descriptor, Handler *handler, quint32 events);

    bool processEvents(QEventLoop::ProcessEventsFlags flags) override;
    void wakeUp() override;
    void interrupt() override { wakeUp(); }

    void registerSocketNotifier(QSocketNotifier *notifier) override;
    void unregisterSocketNotifier(QSocketNotifier *notifier) override;

    using QAbstractEventDispatcher::registerTimer;
    using QAbstractEventDispatcher::unregisterTimer;
    void registerTimer(int id, qint64 intervalMs, Qt::TimerType type, QObject *owner) override;
    bool unregisterTimer(int id) override { return m_timers.remove(id); }
    bool unregisterTimers(QObject *owner) override;
    QList<TimerInfo> registeredTimers(QObject *owner) const override { return m_timers.timersOf(owner); }
    int remainingTime(int id) override { return m_timers.millisecondsLeft(id); }

private:
    struct Watch {
        quint32 wantedEvents() const;

        std::array<QSocketNotifier *, 3> notifiers{}; ///< By QSocketNotifier::Type.
        Handler *handler = nullptr;
        quint32 handlerEvents = 0;
        quint32 appliedEvents = 0;
        /// Rises when the last notifier goes, after which the descriptor may be closed and its number reused.
        quint32 generation = 0;
        quint32 appliedGeneration = 0;
    };

    void applyChanges();
    void apply(int descriptor, Watch &watch) const;
    bool handleSockets(int timeoutMs);
    void waitForWakeUp(int timeoutMs) const;
    void clearWakeUp() const;
    void activate(const epoll_event &event);

    int m_epoll;
    int m_wakeUp; ///< An eventfd, for other threads.
    bool m_wokenFromWithin = false;
    std::vector<Watch> m_watches; ///< By descriptor.
    std::vector<int> m_changed;
    TimerQueue m_timers;
};

} // namespace muster
