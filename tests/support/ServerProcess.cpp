#include "ServerProcess.h"

#include <QUrl>

#include <csignal>

namespace muster::test {

QString programPath(const QString &name)
{
    return QStringLiteral(MUSTER_PROGRAM_DIR "/") + name;
}

ServerProcess::ServerProcess(const QStringList &options, const std::function<void()> &prepare)
{
    if (prepare)
        setChildProcessModifier(prepare);
    start(programPath("muster-server"), QStringList{"--headless", "--port", "0"} + options);
    m_url = nextUrl("listening");
}

ServerProcess::~ServerProcess()
{
    kill();
    waitForFinished();
}

quint16 ServerProcess::port() const
{
    return quint16(QUrl(m_url).port(0));
}

QString ServerProcess::nextUrl(const QString &what)
{
    const QString prefix = what + " on ";
    while (canReadLine() || waitForReadyRead()) {
        const QString line = canReadLine() ? QString::fromUtf8(readLine()) : QString();
        if (line.startsWith(prefix))
            return line.sliced(prefix.size()).trimmed();
    }
    return {};
}

void ServerProcess::sendSignal([[maybe_unused]] int number)
{
#ifdef Q_OS_UNIX
    if (state() == Running)
        ::kill(pid_t(processId()), number);
#endif
}

QString ServerProcess::log()
{
    return QString::fromUtf8(m_log += readAllStandardError());
}

} // namespace muster::test
