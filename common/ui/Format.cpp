#include "ui/Format.h"

#include <QLocale>

namespace muster::ui {

using namespace Qt::StringLiterals;

QString countText(qint64 count)
{
    return QLocale().toString(count);
}

QString bytesText(qint64 bytes)
{
    return bytes < 1024 ? countText(bytes) + u" B"_s : QLocale().formattedDataSize(bytes, 1);
}

QString elapsedText(qint64 milliseconds)
{
    const qint64 seconds = std::max<qint64>(milliseconds, 0) / 1000;
    const qint64 minutes = seconds / 60;
    const qint64 hours = minutes / 60;
    if (hours >= 24)
        return u"%1 d %2 h"_s.arg(hours / 24).arg(hours % 24);
    if (hours > 0)
        return u"%1 h %2 min"_s.arg(hours).arg(minutes % 60);
    if (minutes > 0)
        return u"%1 min %2 s"_s.arg(minutes).arg(seconds % 60);
    return u"%1 s"_s.arg(seconds);
}

QString roundTripText(qint64 microseconds)
{
    if (microseconds < 0)
        return u"–"_s;
    return QLocale().toString(double(microseconds) / 1000, 'f', microseconds < 10'000 ? 2 : 0) + u" ms"_s;
}

QString seatText(quint16 seat)
{
    return seat == SpectatorSeat ? u"–"_s : QString::number(seat + 1);
}

QString marksText(quint16 seat, MemberFlags flags)
{
    QStringList marks;
    if (seat == SpectatorSeat)
        marks << QObject::tr("spectator");
    if (flags.testFlag(MemberFlag::Host))
        marks << QObject::tr("host");
    if (flags.testFlag(MemberFlag::Ready))
        marks << QObject::tr("ready");
    if (flags.testFlag(MemberFlag::Away))
        marks << QObject::tr("away");
    const QString text = marks.join(u", "_s);
    return text.left(1).toUpper() + text.mid(1);
}

Tone marksTone(MemberFlags flags)
{
    if (flags.testFlag(MemberFlag::Away))
        return Tone::Warning;
    return flags.testFlag(MemberFlag::Ready) ? Tone::Good : Tone::Normal;
}

QString accessText(RoomFlags flags)
{
    QStringList parts{flags.testFlag(RoomFlag::Private) ? QObject::tr("Private") : QObject::tr("Public")};
    if (flags.testFlag(RoomFlag::HasPassword))
        parts << QObject::tr("password");
    if (flags.testFlag(RoomFlag::LateJoin))
        parts << QObject::tr("late join");
    return parts.join(u", "_s);
}

} // namespace muster::ui
