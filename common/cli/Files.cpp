#include "cli/Files.h"

#include "util/Text.h"
#include "util/Units.h"

#include <QFile>
#include <QStringDecoder>
#include <QTextStream>

namespace muster::cli {
namespace {

using namespace Qt::StringLiterals;

QByteArray withoutMarkAndNewlines(QByteArray bytes)
{
    constexpr QByteArrayView ByteOrderMark("\xEF\xBB\xBF");
    if (bytes.startsWith(ByteOrderMark))
        bytes.remove(0, ByteOrderMark.size());
    while (bytes.endsWith('\n') || bytes.endsWith('\r'))
        bytes.chop(1);
    return bytes;
}

} // namespace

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

Result<QByteArrayList> readSecretFile(const QString &path)
{
    const Result<QByteArray> bytes = readSmallFile(path, 64 << 10);
    if (!bytes)
        return Failure{bytes.problem()};
    QByteArrayList readings{withoutMarkAndNewlines(*bytes)};

    const auto encoding = QStringConverter::encodingForData(*bytes).value_or(QStringConverter::Utf8);
    QStringDecoder decode(encoding, QStringConverter::Flag::Stateless);
    const QString text = decode(*bytes);
    if (text.isValidUtf16() && !text.contains(QChar::ReplacementCharacter)) {
        const QByteArray trimmed = text.trimmed().toUtf8();
        // Random bytes can start like UTF-16 too, but hardly go on as a shell or an editor would.
        const bool isWideText = encoding != QStringConverter::Utf8
                                && (text.endsWith(u'\n') || QString::fromLatin1(text.toLatin1()) == text);
        if (isWideText)
            readings.prepend(trimmed);
        else if (!trimmed.isEmpty() && trimmed != readings.first())
            readings.append(trimmed);
    }
    if (readings.first().isEmpty())
        return Failure{u"%1 is empty"_s.arg(inQuotes(path))};
    return readings;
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
