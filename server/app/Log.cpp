#include "Log.h"

#include "LineWriter.h"
#include "platform/CommandLine.h"
#include "text/Text.h"
#include "wire/Time.h"

namespace muster {

namespace {

QString lineAboutDropped(qint64 count)
{
    return qFormatLogMessage(
        QtWarningMsg, {nullptr, 0, nullptr, lcServer().categoryName()},
        QStringLiteral("%1 lines were dropped: standard error was not being read").arg(count));
}

LineWriter &standardOutput()
{
    static auto *const writer = new LineWriter(1);
    return *writer;
}

LineWriter &standardError()
{
    static auto *const writer = new LineWriter(2, lineAboutDropped);
    return *writer;
}

void flush()
{
    const QDeadlineTimer deadline(1s);
    standardError().flush(deadline);
    standardOutput().flush(deadline);
}

void handleMessage(QtMsgType type, const QMessageLogContext &context, const QString &message)
{
    standardError().add(qFormatLogMessage(type, context, printable(message)));
    if (type == QtFatalMsg)
        flush();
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
    flush();
}

void Log::printLine(const QString &line)
{
    standardOutput().add(line);
}

void Log::printProblem(const QString &problem)
{
    standardError().add(platform::problemLine(problem));
}

} // namespace muster
