#include "util/Endpoint.h"

#include "util/Text.h"

#include <QRegularExpression>
#include <QUrl>

namespace muster {
namespace {

using namespace Qt::StringLiterals;

/// Completes the short forms to a URL.
QString asUrl(QString text)
{
    static const QRegularExpression portAlone(u"^:?([0-9]+)$"_s);
    static const QRegularExpression bareZone(u"%(?!25)"_s); // fe80::1%eth0
    text.replace(bareZone, u"%25"_s);
    if (text.contains(u"://"))
        return text;
    if (const auto match = portAlone.match(text); match.hasMatch())
        return u"tcp://%1:%2"_s.arg(Endpoint().host, match.captured(1));
    const bool bareIpv6 = text.count(u':') > 1 && !text.startsWith(u'[');
    return bareIpv6 ? u"tcp://[%1]"_s.arg(text) : u"tcp://"_s + text;
}

} // namespace

Result<Endpoint> Endpoint::parse(const QString &typed)
{
    const QString text = typed.trimmed();
    if (text.isEmpty())
        return Failure{u"The address is empty; try 127.0.0.1:7777"_s};
    const auto refuse = [&](const QString &cause) {
        return Failure{u"%1 is not a server address: %2"_s.arg(inQuotes(text), cause)};
    };

    const QUrl url(asUrl(text), QUrl::StrictMode);
    if (!url.isValid() && url.errorString().startsWith(u"Invalid port"))
        return refuse(u"the port must be a number up to 65535"_s);
    if (!url.isValid() || url.host().isEmpty())
        return refuse(u"write HOST, HOST:PORT or [IPV6]:PORT"_s);
    if (url.scheme() != u"tcp")
        return refuse(u"the scheme must be tcp://"_s);
    if (url.path().size() > 1 || url.hasQuery() || url.hasFragment() || !url.userInfo().isEmpty())
        return refuse(u"it must hold only a host and a port"_s);
    return Endpoint{url.host(), quint16(url.port(DefaultPort))};
}

QString Endpoint::hostAndPort() const
{
    return (host.contains(u':') ? u"[%1]:%2"_s : u"%1:%2"_s).arg(host, QString::number(port));
}

QString Endpoint::url() const
{
    return u"tcp://"_s + hostAndPort();
}

} // namespace muster
