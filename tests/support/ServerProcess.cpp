#include "ServerProcess.h"

#include <QUrl>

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
    while (!canReadLine() && waitForReadyRead()) {
    }
    m_url = QString::fromUtf8(readLine()).section("listening on ", 1).trimmed();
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

QString ServerProcess::log()
{
    return QString::fromUtf8(m_log += readAllStandardError());
}

} // namespace muster::test
