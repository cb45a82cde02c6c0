#include "handshake/UpgradeRequest.h"

#include "text/Text.h"

#include <QCryptographicHash>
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

/// Takes what comes before `separator` off `text`, and the separator too.
QByteArrayView takeUpTo(QByteArrayView &text, char separator)
{
    const qsizetype end = text.indexOf(separator);
    const QByteArrayView taken = end < 0 ? text : text.first(end);
    text = end < 0 ? QByteArrayView() : text.sliced(end + 1);
    return taken;
}

bool isSame(QByteArrayView one, QByteArrayView other)
{
    return one.size() == other.size() && one.compare(other, Qt::CaseInsensitive) == 0;
}

bool isToken(const QByteArray &word)
{
    return std::ranges::all_of(word, [](char each) { return each > ' ' && each < 0x7F; });
}

} // namespace

UpgradeRequest::UpgradeRequest(QByteArrayView head)
{
    QByteArrayView line = takeUpTo(head, '\n').trimmed();
    m_method = takeUpTo(line, ' ');
    QByteArrayView target = takeUpTo(line, ' ');
    m_path = takeUpTo(target, '?');
    m_version = line;
    while (!head.isEmpty()) {
        line = takeUpTo(head, '\n');
        const QByteArrayView name = takeUpTo(line, ':');
        m_headers.emplaceBack(name, line.trimmed());
    }
}

std::optional<QByteArray> UpgradeRequest::acceptance() const
{
    const QByteArray key = header("sec-websocket-key");
    if (m_method != "GET"_ba || m_version != "HTTP/1.1"_ba || !lists("connection", "upgrade")
        || !lists("sec-websocket-version", "13") || QByteArray::fromBase64(key).size() != 16)
        return std::nullopt;
    const QByteArray proof =
        QCryptographicHash::hash(key + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11", QCryptographicHash::Sha1);
    QByteArray response = "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
                          "Sec-WebSocket-Accept: "
                          + proof.toBase64() + "\r\n";
    // A browser that has offered subprotocols fails the handshake unless one is chosen. They mean nothing
    // here.
    const QByteArrayList offered = items("sec-websocket-protocol");
    if (const QByteArray chosen = offered.contains("binary") ? "binary"_ba : offered.value(0);
        !chosen.isEmpty() && isToken(chosen))
        response += "Sec-WebSocket-Protocol: " + chosen + "\r\n";
    return response + "\r\n";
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
Result<RemoteKey> UpgradeRequest::player(const RemoteKey &peer, const TransportSettings &settings) const
{
    RemoteKey remote = peer;
    QByteArrayList hops = items("x-forwarded-for");
    while (!hops.isEmpty() && settings.trusts(remote)) {
        const QString hop = QString::fromLatin1(hops.takeLast());
        const QHostAddress address = addressIn(hop);
        if (address.isNull())
            return Failure{u"%1 in X-Forwarded-For is not an address"_s.arg(inQuotes(hop.left(64)))};
        remote = RemoteKey(address, 0);
    }
    return remote;
}

QByteArray UpgradeRequest::header(QByteArrayView name) const
{
    QByteArrayList values;
    for (const auto &[each, value] : m_headers) {
        if (isSame(each, name))
            values.append(value.toByteArray());
    }
    return values.join(',');
}

QByteArrayList UpgradeRequest::items(QByteArrayView name) const
{
    QByteArrayList found;
    const QByteArray value = header(name);
    for (QByteArrayView left = value; !left.isEmpty();) {
        if (const QByteArrayView item = takeUpTo(left, ',').trimmed(); !item.isEmpty())
            found.append(item.toByteArray());
    }
    return found;
}

bool UpgradeRequest::lists(QByteArrayView name, QByteArrayView item) const
{
    return std::ranges::any_of(items(name), [item](const QByteArray &each) { return isSame(each, item); });
}

} // namespace muster
