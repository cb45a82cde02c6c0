#include "handshake/ProxyHeader.h"

#include <QHostAddress>

namespace muster {
namespace {

using namespace Qt::StringLiterals;

constexpr QByteArrayView TextStart("PROXY ");
constexpr QByteArrayView BinaryStart("\r\n\r\n\0\r\nQUIT\n", 12);

Failure invalid()
{
    return {u"A trusted proxy sent no valid PROXY header"_s};
}

Result<ProxyHeader> readText(QByteArrayView bytes)
{
    constexpr qsizetype MaxSize = 107;
    const qsizetype end = bytes.first(std::min(bytes.size(), MaxSize)).indexOf("\r\n");
    if (end < 0)
        return bytes.size() < MaxSize ? Result(ProxyHeader()) : invalid();
    const QByteArrayList words = bytes.first(end).toByteArray().split(' ');
    if (words.value(1) == "UNKNOWN")
        return ProxyHeader{end + 2};
    const QHostAddress address(QString::fromLatin1(words.value(2)));
    bool hasPort = false;
    const quint16 port = words.value(4).toUShort(&hasPort);
    if (words.size() != 6 || (words[1] != "TCP4" && words[1] != "TCP6") || address.isNull() || !hasPort)
        return invalid();
    return ProxyHeader{end + 2, RemoteKey(address, port)};
}

Result<ProxyHeader> readBinary(QByteArrayView bytes)
{
    constexpr qsizetype FixedSize = 16;
    constexpr char Local = 0x20;
    constexpr char Proxied = 0x21;
    if (bytes.size() < FixedSize)
        return ProxyHeader();
    const char command = bytes[12];
    const int family = quint8(bytes[13]) >> 4;
    const qsizetype size = FixedSize + readBigEndian<quint16>(bytes.data() + 14);
    const qsizetype width = command == Local ? 0 : family == 1 ? 4 : family == 2 ? 16 : 0;
    if ((command != Local && command != Proxied) || (width > 0 && size < FixedSize + 2 * width + 4))
        return invalid();
    if (bytes.size() < size)
        return ProxyHeader();
    if (width == 0)
        return ProxyHeader{size};
    const char *source = bytes.data() + FixedSize;
    const QHostAddress address = width == 4 ? QHostAddress(readBigEndian<quint32>(source))
                                            : QHostAddress(reinterpret_cast<const quint8 *>(source));
    return ProxyHeader{size, RemoteKey(address, readBigEndian<quint16>(source + 2 * width))};
}

} // namespace

Result<ProxyHeader> ProxyHeader::read(QByteArrayView bytes)
{
    if (bytes.startsWith(TextStart))
        return readText(bytes);
    if (bytes.startsWith(BinaryStart))
        return readBinary(bytes);
    return TextStart.startsWith(bytes) || BinaryStart.startsWith(bytes) ? Result(ProxyHeader()) : invalid();
}

} // namespace muster
