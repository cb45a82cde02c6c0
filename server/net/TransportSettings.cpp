#include "TransportSettings.h"

#include "text/Text.h"

#include <QRegularExpression>
#include <QUrl>

namespace muster {

using namespace Qt::StringLiterals;

bool TransportSettings::trusts(const RemoteKey &peer) const
{
    return std::ranges::any_of(trustedProxies,
                               [&peer](const AddressRange &range) { return range.contains(peer); });
}

Result<QString> parseOrigin(const QString &typed)
{
    const QString text = typed.trimmed();
    if (text == u"*" || text == u"null")
        return text;
    // An app's shell has a scheme of its own, with any word for a host or none: app://. or file://
    static const QRegularExpression ofAnApp(uR"(^((?!https?:|wss?:)[a-z][a-z0-9+.-]*://[\w.~:-]*)/?$)"_s,
                                            QRegularExpression::CaseInsensitiveOption);
    if (const QRegularExpressionMatch app = ofAnApp.match(text); app.hasMatch())
        return app.captured(1).toLower();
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
