#include "Log.h"

#include "util/Text.h"
#include "util/Time.h"

#include <QFile>

#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>

namespace muster {

Q_LOGGING_CATEGORY(lcServer, "muster.server", QtInfoMsg)

namespace {

constexpr qsizetype MaxWaitingBytes = 4 << 20;
constexpr int StandardError = 2;

QByteArray lineOf(QtMsgType type, const QMessageLogContext &context, const QString &message)
{
    return qFormatLogMessage(type, context, printable(message)).toUtf8() + '\n';
}

QByteArray lineAboutDropped(qint64 count)
{
    return lineOf(QtWarningMsg, {nullptr, 0, nullptr, lcServer().categoryName()},
                  QStringLiteral("%1 lines were dropped: standard error was not being read").arg(count));
}

class LineWriter
{
public:
    /// Never destroyed, because its thread may be stuck in a write when the process exits.
    static LineWriter &instance()
    {
        static auto *const writer = new LineWriter;
        return *writer;
    }

    void add(const QByteArray &line)
    {
        const std::scoped_lock lock(m_mutex);
        if (m_waiting.size() >= MaxWaitingBytes)
            ++m_dropped;
        else
            m_waiting += line;
        m_isIdle = false;
        m_changed.notify_all();
    }

    void flush()
    {
        std::unique_lock lock(m_mutex);
        m_changed.wait_for(lock, 1s, [this] { return m_isIdle; });
    }

private:
    LineWriter() { std::thread(&LineWriter::run, this).detach(); }

    void run()
    {
        QFile output; // Not stdio, whose lock would pass a stall on to other threads.
        if (!output.open(StandardError, QIODevice::WriteOnly | QIODevice::Unbuffered))
            return;
        for (;;) {
            const auto [lines, dropped] = take();
            output.write(lines);
            if (dropped > 0)
                output.write(lineAboutDropped(dropped));
        }
    }

    std::pair<QByteArray, qint64> take()
    {
        std::unique_lock lock(m_mutex);
        m_isIdle = m_waiting.isEmpty();
        m_changed.notify_all();
        m_changed.wait(lock, [this] { return !m_isIdle; });
        return {std::exchange(m_waiting, {}), std::exchange(m_dropped, 0)};
    }

    std::mutex m_mutex;
    std::condition_variable m_changed;
    QByteArray m_waiting;
    qint64 m_dropped = 0;
    bool m_isIdle = true;
};

void handleMessage(QtMsgType type, const QMessageLogContext &context, const QString &message)
{
    LineWriter::instance().add(lineOf(type, context, message));
    if (type == QtFatalMsg)
        LineWriter::instance().flush();
}

} // namespace

Log::Log()
{
    qSetMessagePattern(
        "%{time yyyy-MM-ddTHH:mm:ss.zzz} %{type} %{if-category}%{category}: %{endif}%{message}");
    qInstallMessageHandler(handleMessage);
}

Log::~Log()
{
    LineWriter::instance().flush();
}

} // namespace muster
