#include "TransportSettings.h"

#include "text/Text.h"

#include <QUrl>

namespace muster {

using namespace Qt::StringLiterals;

Result<QString> parseOrigin(const QString &typed)
{
    const QString text = typed.trimmed();
    if (text == u"*" || text == u"null")
        return text;
    QUrl url(text, QUrl::StrictMode);
    const bool saysMore =
        url.path().size() > 1 || url.hasQuery() || url.hasFragment() || !url.userInfo().isEmpty();
    if (!url.isValid() || url.scheme().isEmpty() || url.host().isEmpty() || saysMore
        || url.scheme().startsWith(u"ws")) {
        return Failure{
            u"%1 is not a web origin: write the scheme and host of the page, such as https://game.example"_s
                .arg(inQuotes(text))};
    }
    if ((url.scheme() == u"http" && url.port() == 80) || (url.scheme() == u"https" && url.port() == 443))
        url.setPort(-1);
    return url.toString(QUrl::RemovePath | QUrl::FullyEncoded);
}

} // namespace muster
