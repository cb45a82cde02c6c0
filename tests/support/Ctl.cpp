#include "Ctl.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace muster::test {

QJsonValue CtlRun::json() const
{
    const QJsonDocument document = QJsonDocument::fromJson(out.toUtf8());
    return document.isArray() ? QJsonValue(document.array()) : QJsonValue(document.object());
}

CtlRun ctl(const QStringList &arguments, const std::function<void()> &prepare)
{
    QProcess process;
    if (prepare)
        process.setChildProcessModifier(prepare);
    process.start(programPath("muster-ctl"), arguments);
    if (!waitUntil([&] { return process.state() == QProcess::NotRunning; }))
        return {};
    return {process.exitStatus() == QProcess::NormalExit ? process.exitCode() : -1,
            QString::fromUtf8(process.readAllStandardOutput()),
            QString::fromUtf8(process.readAllStandardError())};
}

CtlRun ctl(const ServerProcess &server, const QStringList &arguments)
{
    return ctl(QStringList{"--port", QString::number(server.port())} + arguments);
}

QString Folder::save(const QString &name, const QByteArray &content) const
{
    QFile file(filePath(name));
    if (!file.open(QIODevice::WriteOnly) || file.write(content) != content.size())
        qFatal("Cannot write %s", qPrintable(file.fileName()));
    return file.fileName();
}

QByteArray Folder::read(const QString &name) const
{
    QFile file(filePath(name));
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

} // namespace muster::test
