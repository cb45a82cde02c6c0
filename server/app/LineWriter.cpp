#include "LineWriter.h"

#include <QFile>

#include <thread>
#include <utility>

namespace muster {

constexpr qsizetype MaxWaitingBytes = 4 << 20;

LineWriter::LineWriter(int descriptor, DropNotice notice)
{
    std::thread(&LineWriter::run, this, descriptor, notice).detach();
}

void LineWriter::add(const QString &line)
{
    const QByteArray bytes = line.toUtf8() + '\n';
    const std::scoped_lock lock(m_mutex);
    if (m_waiting.size() >= MaxWaitingBytes)
        ++m_dropped;
    else
        m_waiting += bytes;
    m_isIdle = false;
    m_changed.notify_all();
}

void LineWriter::flush(QDeadlineTimer deadline)
{
    std::unique_lock lock(m_mutex);
    m_changed.wait_for(lock, deadline.remainingTimeAsDuration(), [this] { return m_isIdle; });
}

void LineWriter::run(int descriptor, DropNotice notice)
{
    QFile output; // Not stdio, whose lock would pass a stall on to other threads.
    if (!output.open(descriptor, QIODevice::WriteOnly | QIODevice::Unbuffered))
        return;
    for (;;) {
        const auto [lines, dropped] = take();
        output.write(lines);
        if (dropped > 0 && notice)
            output.write(notice(dropped).toUtf8() + '\n');
    }
}

std::pair<QByteArray, qint64> LineWriter::take()
{
    std::unique_lock lock(m_mutex);
    m_isIdle = m_waiting.isEmpty();
    m_changed.notify_all();
    m_changed.wait(lock, [this] { return !m_isIdle; });
    return {std::exchange(m_waiting, {}), std::exchange(m_dropped, 0)};
}

} // namespace muster
