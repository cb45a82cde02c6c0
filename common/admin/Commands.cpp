#include "admin/Commands.h"

#include "text/Units.h"

namespace muster::admin {

Result<Kick> Kick::parse(const QString &typed)
{
    const Result<qint64> id = parseCount(typed, 1, std::numeric_limits<qint64>::max());
    if (!id)
        return Failure{id.problem()};
    return Kick{SessionId(*id)};
}

Result<Notice> Notice::parse(const QString &typed)
{
    if (typed.trimmed().isEmpty() || !isCleanText(typed, MaxNoticeBytes))
        return Failure{QStringLiteral("A notice is one line of 1 to %1 bytes.").arg(MaxNoticeBytes)};
    return Notice{typed};
}

Result<Drain> Drain::parse(const QString &typed)
{
    const Result<Duration> within = parseDuration(typed, 1ms, 168h);
    if (!within)
        return Failure{within.problem()};
    return Drain{quint32(toMilliseconds(*within))};
}

} // namespace muster::admin
