#include "platform/Save.h"

#include "platform/CommandLine.h"
#include "platform/Files.h"
#include "platform/Process.h"
#include "text/Text.h"

#include <QSaveFile>
#include <QSettings>
#include <QTemporaryDir>

#include <cerrno>
#include <cstdio>

#ifdef Q_OS_UNIX
#include <unistd.h>
#endif

namespace muster::platform {
namespace {

using namespace Qt::StringLiterals;

Failure cannotWrite(const QString &path, const QString &cause)
{
    return {u"Cannot write %1: %2"_s.arg(inQuotes(path), cause)};
}

QVariantMap readSettings(const QString &path)
{
    const QSettings settings(path, QSettings::IniFormat);
    QVariantMap values;
    for (const QString &key : settings.allKeys())
        values.insert(key, settings.value(key));
    return values;
}

/// QSettings can only write to a file, so this reads a draft back to see that it is whole.
Result<QByteArray> toIni(const QVariantMap &values)
{
    const QTemporaryDir scratch;
    if (!scratch.isValid())
        return Failure{scratch.errorString()};
    QSettings draft(scratch.filePath(u"draft"_s), QSettings::IniFormat);
    for (auto entry = values.begin(); entry != values.end(); ++entry)
        draft.setValue(entry.key(), entry.value());
    draft.sync();
    const QString written = scratch.filePath(u"written"_s); // Under its own name it is read from a cache.
    if (!QFile::rename(draft.fileName(), written) || readSettings(written) != values)
        return Failure{u"There is no room for a draft in %1"_s.arg(inQuotes(QDir::tempPath()))};
    return readSmallFile(written, QFileInfo(written).size());
}

} // namespace

std::optional<Failure> saveFile(const QString &path, const QByteArray &bytes)
{
    tolerateFileSizeLimit(); // A server inside a game has had no other occasion.
    QSaveFile file(path);
    if (!file.open(QIODevice::WriteOnly | QIODevice::Unbuffered))
        return cannotWrite(path, file.errorString());
    // A write that fills the disk is only short. The next one has the error.
    for (QByteArrayView rest = bytes; !rest.isEmpty();) {
        const qint64 written = file.write(rest.data(), rest.size());
        if (written <= 0)
            return cannotWrite(path, file.errorString());
        rest = rest.sliced(written);
    }
#ifdef Q_OS_UNIX
    // Some file systems, such as NFS, report a full disk no sooner than here, and commit() would not look.
    if (::fsync(file.handle()) != 0 && errno != EINVAL && errno != ENOTSUP)
        return cannotWrite(path, qt_error_string(errno));
#endif
    if (!file.commit())
        return cannotWrite(path, file.errorString());
    return std::nullopt;
}

std::optional<Failure> saveSettings(const QString &path, const QVariantMap &values)
{
    tolerateFileSizeLimit();
    QVariantMap all = readSettings(path);
    all.insert(values);
    const Result<QByteArray> ini = toIni(all);
    if (!ini)
        return cannotWrite(path, ini.problem());
    QDir().mkpath(QFileInfo(path).absolutePath());
    return saveFile(path, *ini);
}

int exitCodeAfterOutput(int exitCode)
{
    if (exitCode != 0 || (std::fflush(stdout) == 0 && std::ferror(stdout) == 0))
        return exitCode;
    printProblem(u"Cannot write all of the standard output"_s);
    return ExitFailure;
}

} // namespace muster::platform
