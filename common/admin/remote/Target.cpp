#include "Target.h"

#include "platform/Files.h"

#include <QHostAddress>

namespace muster::remote {

using namespace Qt::StringLiterals;

QString Target::name() const
{
    return url ? url->url() : u"port %1"_s.arg(port);
}

Result<Endpoint> parseAdminUrl(const QString &typed)
{
    Result<Endpoint> url = Endpoint::parse(typed);
    if (!url)
        return url;
    if (url->isWebSocket())
        return Failure{u"%1 is not an admin address: use tcp:// or tls://"_s.arg(url->url())};
    const bool loopback = url->host == u"localhost" || QHostAddress(url->host).isLoopback();
    if (!loopback && !url->isEncrypted())
        return Failure{u"%1 would carry the token in the clear: off loopback, use tls://"_s.arg(url->url())};
    return url;
}

Result<QByteArray> readToken(const QString &path)
{
    constexpr qsizetype MaxTokenBytes = 1024;
    const Result<QString> token = platform::readLineFile(path, u"a token"_s, MaxTokenBytes);
    if (!token)
        return Failure{token.problem()};
    return token->toUtf8();
}

} // namespace muster::remote
