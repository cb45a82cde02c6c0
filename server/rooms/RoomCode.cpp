#include "RoomCode.h"

namespace muster {

QString makeRoomCode(quint64 randomBits)
{
    constexpr QStringView Alphabet = u"23456789ABCDEFGHJKMNPQRSTUVWXYZ"; // No 0, O, 1, I or L.
    constexpr int Length = 6;
    QString code;
    for (; code.size() < Length; randomBits /= Alphabet.size())
        code += Alphabet[qsizetype(randomBits % Alphabet.size())];
    return code;
}

QString normalizedRoomCode(QString typed)
{
    typed.removeIf([](QChar each) { return each.isSpace() || each.category() == QChar::Punctuation_Dash; });
    return std::move(typed).toUpper();
}

} // namespace muster
