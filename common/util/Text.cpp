#include "util/Text.h"

#include <algorithm>

namespace muster {
namespace {

bool isControl(QChar character)
{
    return character.category() == QChar::Other_Control;
}

bool disturbsALine(QChar character)
{
    const char16_t code = character.unicode();
    const bool separatesOrOverrides = code >= 0x2028 && code <= 0x202E;
    const bool isolates = code >= 0x2066 && code <= 0x2069;
    return isControl(character) || separatesOrOverrides || isolates;
}

} // namespace

bool isCleanText(const QString &text, qsizetype maxBytes)
{
    return text.toUtf8().size() <= maxBytes && std::ranges::none_of(text, isControl);
}

QString printable(QStringView text)
{
    QString safe;
    safe.reserve(text.size());
    for (const QChar character : text) {
        if (disturbsALine(character))
            safe += QString::asprintf("\\u%04x", character.unicode());
        else
            safe += character;
    }
    return safe;
}

QString inQuotes(QStringView text)
{
    return u'"' + printable(text.toString().replace(u'\\', "\\\\").replace(u'"', "\\\"")) + u'"';
}

QString counted(qint64 count, QStringView noun)
{
    return QStringLiteral("%1 %2%3").arg(QString::number(count), noun,
                                         QLatin1StringView(count == 1 ? "" : "s"));
}

} // namespace muster
