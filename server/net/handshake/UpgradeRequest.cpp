#include "handshake/UpgradeRequest.h"

#include "text/Text.h"

#include <QHostAddress>
#include <QUrl>

#include <algorithm>

namespace muster {
namespace {

using namespace Qt::StringLiterals;

/// Some proxies add the port.
QHostAddress addressIn(const QString &entry)
{
    const QHostAddress bare(entry);
    return bare.isNull() ? QHostAddress(QUrl(u"//"_s + entry).host()) : bare;
}

bool isLocal(const QString &origin)
{
    const QString host = QUrl(origin).host();
    return host == u"localhost" || QHostAddress(host).isLoopback();
}

} // namespace

UpgradeRequest::UpgradeRequest(const QByteArray &head) : m_lines(head.split('\n')) {}

bool UpgradeRequest::asksForWebSocket() const
{
    return header("upgrade").contains(u"websocket", Qt::CaseInsensitive);
}

bool UpgradeRequest::comesFrom(const QStringList &allowedOrigins) const
{
    const QString claimed = origin();
    if (claimed.isEmpty() || allowedOrigins.contains(u"*"))
        return true;
    return allowedOrigins.isEmpty() ? isLocal(claimed)
                                    : allowedOrigins.contains(claimed, Qt::CaseInsensitive);
}

/// Each proxy appends the address that it saw, so all that is left of the first stranger is that stranger's
/// word.
Result<RemoteKey> UpgradeRequest::player(const RemoteKey &peer,
                                         const QList<AddressRange> &trustedProxies) const
{
    RemoteKey remote = peer;
    const auto holdsRemote = [&remote](const AddressRange &range) { return range.contains(remote); };
    QStringList hops = header("x-forwarded-for").split(u',', Qt::SkipEmptyParts);
    while (!hops.isEmpty() && std::ranges::any_of(trustedProxies, holdsRemote)) {
        const QString hop = hops.takeLast().trimmed();
        const QHostAddress address = addressIn(hop);
        if (address.isNull())
            return Failure{u"%1 in X-Forwarded-For is not an address"_s.arg(inQuotes(hop.left(64)))};
        remote = RemoteKey(address, 0);
    }
    return remote;
}

QString UpgradeRequest::header(const QByteArray &name) const
{
    QByteArrayList values;
    for (const QByteArray &line : m_lines) {
        if (line.left(name.size() + 1).toLower() == name + ':')
            values.append(line.sliced(name.size() + 1).trimmed());
    }
    return QString::fromLatin1(values.join(','));
}

} // namespace muster
