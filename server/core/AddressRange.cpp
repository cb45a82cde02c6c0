#include "AddressRange.h"

#include "text/Text.h"

#include <QHostAddress>
#include <QRegularExpression>

namespace muster {
namespace {

using namespace Qt::StringLiterals;

constexpr int AllBits = 128;
constexpr int Ipv4Bits = 32;

QString withoutPort(const QString &text)
{
    static const QRegularExpression endpoint(uR"(^(?|\[(.*)\](?::[0-9]+)?|([^:]*):[0-9]+)$)"_s);
    const QRegularExpressionMatch match = endpoint.match(text);
    return match.hasMatch() ? match.captured(1) : text;
}

} // namespace

Result<AddressRange> AddressRange::parse(const QString &typed)
{
    const auto refuse = [&](const QString &cause) {
        return Failure{
            u"%1 is not an address or a range: %2"_s.arg(inQuotes(typed.trimmed().left(80)), cause)};
    };
    const QString host = withoutPort(typed.section(u'/', 0, 0).trimmed());
    const QHostAddress address(host);
    const bool isIpv4 = address.protocol() == QAbstractSocket::IPv4Protocol;
    if (address.isNull())
        return refuse(u"write one like 203.0.113.7, 203.0.113.0/24 or 2001:db8::/32"_s);
    if (isIpv4 && address.toString() != host)
        return refuse(u"IPv4 takes four decimal numbers without leading zeros"_s);

    const int width = isIpv4 ? Ipv4Bits : AllBits;
    bool isNumber = true;
    const int bits = typed.contains(u'/') ? typed.section(u'/', 1).toInt(&isNumber) : width;
    if (!isNumber || bits < 0 || bits > width)
        return refuse(u"the number after the slash must be 0 to %1"_s.arg(width));
    return AddressRange(RemoteKey(address, 0), AllBits - width + bits);
}

AddressRange::AddressRange(const RemoteKey &remote, int bits) : m_first(remote.bytes()), m_bits(bits)
{
    for (quint8 &byte : m_first) {
        byte &= 0xFF00 >> std::clamp(bits, 0, 8);
        bits -= 8;
    }
}

bool AddressRange::contains(const AddressRange &other) const
{
    return m_bits <= other.m_bits && contains(RemoteKey(QHostAddress(other.m_first.data()), 0));
}

QString AddressRange::toString() const
{
    const QHostAddress first = RemoteKey(QHostAddress(m_first.data()), 0).address();
    const int width = first.protocol() == QAbstractSocket::IPv4Protocol ? Ipv4Bits : AllBits;
    return first.toString() + (m_bits == AllBits ? QString() : u"/%1"_s.arg(m_bits - AllBits + width));
}

} // namespace muster
