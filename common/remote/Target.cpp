#include "Target.h"

#include "cli/Files.h"
#include "util/Text.h"

#include <QHostAddress>
#include <QTextStream>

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
    const Result<QByteArray> bytes = cli::readSmallFile(path, 4 * MaxTokenBytes);
    if (!bytes)
        return Failure{bytes.problem()};
    const QString token = QTextStream(*bytes).readAll().trimmed();
    if (token.isEmpty() || !isCleanText(token, MaxTokenBytes)
        || token.contains(QChar::ReplacementCharacter)) {
        return Failure{u"%1 must hold a token: one line of text, of at most %2 bytes"_s.arg(
            inQuotes(path), QString::number(MaxTokenBytes))};
    }
    return token.toUtf8();
}

} // namespace muster::remote
