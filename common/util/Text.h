#pragma once

#include "util/Vocabulary.h"

#include <QMetaEnum>
#include <QString>

namespace muster {

/// Whether `text` has at most `maxBytes` of UTF-8 and no control character (Unicode Cc).
bool isCleanText(const QString &text, qsizetype maxBytes);

/// `text` made safe for one line of a log or terminal: control characters, line separators and direction
/// overrides become \uXXXX.
QString printable(QStringView text);

/// printable(), in double quotes, with quotes and backslashes inside escaped.
QString inQuotes(QStringView text);

/// `1 packet`, `2 packets`.
QString counted(qint64 count, QStringView noun);

/// The enumerator's name, or its number if this version does not know it.
template <typename Enum>
QString nameOf(Enum value)
{
    const char *name = QMetaEnum::fromType<Enum>().valueToKey(int(value));
    return name ? QString::fromLatin1(name) : QString::number(int(value));
}

inline QString toString(SessionId id)
{
    return QString::number(quint64(id));
}

inline QString toString(RoomId id)
{
    return QString::number(quint32(id));
}

} // namespace muster
