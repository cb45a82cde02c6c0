#include "TicketRules.h"

#include <QDateTime>

namespace muster::tickets {
namespace {

using namespace Qt::StringLiterals;

/// Issuers set nbf to their own "now", and their clock may be a little ahead.
constexpr qint64 ClockSkewSeconds = 5;

std::optional<Failure> checkPeriod(const QJsonValue &notBefore, const QJsonValue &expiry, qint64 now)
{
    if (!expiry.isDouble())
        return Failure{u"The ticket needs an exp claim that is a number"_s};
    if (!notBefore.isDouble() && !notBefore.isUndefined())
        return Failure{u"The ticket's nbf claim is not a number"_s};
    if (double(now) >= expiry.toDouble())
        return Failure{u"The ticket has expired"_s};
    if (double(now + ClockSkewSeconds) < notBefore.toDouble())
        return Failure{u"The ticket is not valid yet"_s};
    return std::nullopt;
}

} // namespace

Result<Identity> identify(const QJsonObject &claims, qint64 now)
{
    if (const std::optional<Failure> failure = checkPeriod(claims[u"nbf"], claims[u"exp"], now))
        return *failure;
    const QString subject = claims[u"sub"].toString();
    if (subject.isEmpty())
        return Failure{u"The ticket needs a sub claim that is a string"_s};
    const QJsonValue name = claims[u"name"];
    if (name.isUndefined() || name.isNull())
        return Identity{subject, std::nullopt};
    if (!name.isString())
        return Failure{u"The ticket's name claim is not a string"_s};
    return Identity{subject, name.toString()};
}

TicketCheck checkWith(const Key &key)
{
    return [key](const QString &ticket) -> Result<Identity> {
        const Result<QJsonObject> claims = key.verify(ticket.trimmed());
        if (!claims)
            return Failure{claims.problem()};
        return identify(*claims, QDateTime::currentSecsSinceEpoch());
    };
}

} // namespace muster::tickets
