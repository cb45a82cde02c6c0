#include "BrokerUrl.h"

#include <QRegularExpression>

namespace muster {

using namespace Qt::StringLiterals;

// Not QUrl: a password is taken as it stands, without percent-encoding.
Result<QString> parseBrokerUrl(const QString &typed)
{
    static const QRegularExpression shape(
        uR"(^(?:(?<scheme>nats|tls)://)?(?<login>[^\s]+@)?(?<host>[\w.-]+|\[[0-9a-f:.]+\])(?::(?<port>\d{1,5}))?/?$)"_s,
        QRegularExpression::CaseInsensitiveOption);
    if (typed.count(u"://") > 1)
        return Failure{u"it takes one URL at a time; repeat the option, or write a list in the file"_s};
    const QRegularExpressionMatch url = shape.match(typed.trimmed());
    const int port = url.hasCaptured(u"port") ? url.captured(u"port").toInt() : 4222;
    if (!url.hasMatch() || url.captured(u"login").contains(u"://") || port < 1 || port > 65535)
        return Failure{u"write nats://[USER:PASSWORD@]HOST[:PORT], or the same with tls://"_s};
    const QString scheme = url.hasCaptured(u"scheme") ? url.captured(u"scheme").toLower() : u"nats"_s;
    return u"%1://%2%3:%4"_s.arg(scheme, url.captured(u"login"), url.captured(u"host"),
                                 QString::number(port));
}

} // namespace muster
