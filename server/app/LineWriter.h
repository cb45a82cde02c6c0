#pragma once

#include <QDeadlineTimer>
#include <QString>

#include <condition_variable>
#include <mutex>

namespace muster {

/// Writes lines to a descriptor on a thread of its own, so that a stalled reader holds up nobody. Lines that
/// find no room are dropped. It is never destroyed, because its thread may be stuck in a write at exit.
class LineWriter
{
public:
    /// The line that stands for so many dropped ones.
    using DropNotice = QString (*)(qint64 count);

    explicit LineWriter(int descriptor, DropNotice notice = nullptr);
    ~LineWriter() = delete;

    void add(const QString &line);

    /// Waits until all is written.
    void flush(QDeadlineTimer deadline);

private:
    void run(int descriptor, DropNotice notice);
    std::pair<QByteArray, qint64> take();

    std::mutex m_mutex;
    std::condition_variable m_changed;
    QByteArray m_waiting;
    qint64 m_dropped = 0;
    bool m_isIdle = true;
};

} // namespace muster
