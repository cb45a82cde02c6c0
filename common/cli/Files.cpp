#include "cli/Files.h"

#include "util/Text.h"
#include "util/Units.h"

#include <QFile>
#include <QTextStream>

namespace muster::cli {

using namespace Qt::StringLiterals;

Result<QByteArray> readSmallFile(const QString &path, qint64 maxBytes)
{
    QFile file(path);
    const QByteArray bytes = file.open(QIODevice::ReadOnly) ? file.read(maxBytes + 1) : QByteArray();
    if (file.error() != QFile::NoError)
        return Failure{u"Cannot read %1: %2"_s.arg(inQuotes(path), file.errorString())};
    if (bytes.size() > maxBytes)
        return Failure{u"%1 is larger than %2"_s.arg(inQuotes(path), formatSize(maxBytes))};
    return bytes;
}

Result<QByteArray> readSecretFile(const QString &path)
{
    constexpr QByteArrayView ByteOrderMark("\xEF\xBB\xBF");
    Result<QByteArray> read = readSmallFile(path, 64 << 10);
    if (!read)
        return read;
    QByteArray &secret = *read;
    if (secret.startsWith(ByteOrderMark))
        secret.remove(0, ByteOrderMark.size());
    while (secret.endsWith('\n') || secret.endsWith('\r'))
        secret.chop(1);
    if (secret.isEmpty())
        return Failure{u"%1 is empty"_s.arg(inQuotes(path))};
    return read;
}

Result<QString> readLineFile(const QString &path, const QString &what, qsizetype maxBytes)
{
    const Result<QByteArray> bytes = readSmallFile(path, 4 * maxBytes); // It may be UTF-16 or UTF-32.
    if (!bytes)
        return Failure{bytes.problem()};
    const QString line = QTextStream(*bytes).readAll().trimmed();
    if (line.isEmpty() || !isCleanText(line, maxBytes) || line.contains(QChar::ReplacementCharacter)) {
        return Failure{u"%1 must hold %2: one line of text, of at most %3 bytes"_s.arg(
            inQuotes(path), what, QString::number(maxBytes))};
    }
    return line;
}

} // namespace muster::cli
