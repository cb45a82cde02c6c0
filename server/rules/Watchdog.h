#pragma once

#include "wire/Time.h"

#include <condition_variable>
#include <mutex>
#include <thread>

class QJSEngine;

namespace muster {

/// Interrupts a script that runs too long, from a thread of its own.
class Watchdog
{
public:
    Watchdog();
    ~Watchdog();

    void watch(QJSEngine &engine, Instant deadline);

    /// Returns whether the script was interrupted.
    bool release();

private:
    void run();

    std::mutex m_mutex;
    std::condition_variable m_changed;
    QJSEngine *m_engine = nullptr;
    Instant m_deadline = Never;
    Instant m_sleepsUntil = Never;
    bool m_isEnding = false;
    std::thread m_thread;
};

} // namespace muster
