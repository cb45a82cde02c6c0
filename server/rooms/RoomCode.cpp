#include "RoomCode.h"

#include "text/Text.h"

#include <QList>

#include <algorithm>

namespace muster {

std::string makeRoomCode(std::uint64_t randomBits)
{
    constexpr std::string_view Alphabet = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"; // No 0, O, 1, I or L.
    constexpr std::size_t Length = 6;
    std::string code;
    for (; code.size() < Length; randomBits /= Alphabet.size())
        code += Alphabet[randomBits % Alphabet.size()];
    return code;
}

std::string normalizedRoomCode(std::string_view utf8)
{
    QString typed = toQString(utf8);
    // Normalising takes long over a run of combining marks, and makes up to 18 characters of one.
    constexpr qsizetype MaxLength = 64;
    typed.removeIf([](QChar each) { return each.isSpace() || each.isPunct() || each.isMark(); });
    if (typed.size() > MaxLength
        || std::ranges::any_of(typed.toUcs4(), [](uint each) { return QChar::isMark(each); }))
        return {};

    // Cyrillic and Greek capitals that look like the code's letters.
    constexpr QStringView Foreign = u"АВСЕНКМРЅТХУΑΒΕΖΗΚΜΝΡΤΥΧ";
    constexpr QStringView Latin = u"ABCEHKMPSTXYABEZHKMNPTYX";
    QString code;
    for (const QChar each : typed.normalized(QString::NormalizationForm_KC).toUpper()) {
        if (each.isDigit())
            code += QString::number(each.digitValue());
        else if (const qsizetype twin = Foreign.indexOf(each); twin >= 0)
            code += Latin[twin];
        else if (each.isLetter() && each.category() != QChar::Letter_Modifier) // Such as the Japanese dash.
            code += each;
    }
    return code.toStdString();
}

} // namespace muster
