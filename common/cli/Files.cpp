#include "cli/Files.h"

#include "util/Text.h"
#include "util/Units.h"

#include <QFile>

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

} // namespace muster::cli
