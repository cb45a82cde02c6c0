#include "Exposure.h"

#include <QHostAddress>

namespace muster {
namespace {

using namespace Qt::StringLiterals;

bool isPlainOffLoopback(const QString &url)
{
    const Result<Endpoint> listener = Endpoint::parse(url);
    return listener && !listener->isEncrypted() && listener->host != u"localhost"
           && !QHostAddress(listener->host).isLoopback();
}

} // namespace

QString exposureWarning(const QStringList &urls, const ServerSettings &settings)
{
    QStringList exposed = urls;
    exposed.removeIf([](const QString &url) { return !isPlainOffLoopback(url); });
    if (exposed.isEmpty() || settings.checkTicket)
        return {};
    return u"listening off loopback without TLS or tickets, on %1: anyone who reaches it can join, and its "
           "traffic can be read on the way"_s.arg(exposed.join(u" and "));
}

} // namespace muster
