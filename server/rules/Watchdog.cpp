#include "Watchdog.h"

#include <QJSEngine>

namespace muster {

Watchdog::Watchdog() : m_thread([this] { run(); }) {}

Watchdog::~Watchdog()
{
    {
        const std::scoped_lock lock(m_mutex);
        m_isEnding = true;
    }
    m_changed.notify_one();
    m_thread.join();
}

void Watchdog::watch(QJSEngine &engine, Instant deadline)
{
    const std::scoped_lock lock(m_mutex);
    m_engine = &engine;
    m_deadline = deadline;
    // Most hooks find it due to look again before their time is up, and so cost no system call.
    if (deadline < m_sleepsUntil) {
        m_sleepsUntil = deadline;
        m_changed.notify_one();
    }
}

bool Watchdog::release()
{
    const std::scoped_lock lock(m_mutex);
    m_deadline = Never;
    const bool wasInterrupted = m_engine->isInterrupted();
    m_engine->setInterrupted(false);
    return wasInterrupted;
}

void Watchdog::run()
{
    for (std::unique_lock lock(m_mutex); !m_isEnding;) {
        if (m_deadline <= Clock::now()) {
            m_engine->setInterrupted(true);
            m_deadline = Never;
        }
        m_sleepsUntil = m_deadline;
        m_changed.wait_until(lock, std::min(m_sleepsUntil, Clock::now() + 1h));
    }
}

} // namespace muster
