#include "WebSocketFrames.h"

#include <QDataStream>
#include <QIODevice>
#include <QtEndian>

namespace muster::test {
namespace {

constexpr QByteArrayView Mask("mask");

} // namespace

QByteArray upgradeRequest(const QString &path, const QByteArrayList &headers)
{
    const QByteArrayList lines{"GET " + (path.isEmpty() ? "/" : path.toLatin1()) + " HTTP/1.1",
                               "Host: localhost",
                               "Upgrade: websocket",
                               "Connection: Upgrade",
                               "Sec-WebSocket-Key: " + QByteArray(16, 'k').toBase64(),
                               "Sec-WebSocket-Version: 13"};
    return (lines + headers).join("\r\n") + "\r\n\r\n";
}

QByteArray webSocketHeader(Opcode opcode, quint64 size, bool isFinal)
{
    QByteArray header;
    QDataStream stream(&header, QIODevice::WriteOnly);
    stream << quint8(quint8(opcode) | (isFinal ? 0x80 : 0));
    if (size < 126)
        stream << quint8(0x80 | size);
    else if (size <= 0xFFFF)
        stream << quint8(0x80 | 126) << quint16(size);
    else
        stream << quint8(0x80 | 127) << size;
    return header.append(Mask);
}

QByteArray webSocketFrame(Opcode opcode, QByteArray payload, bool isFinal)
{
    const char *mask = Mask.data();
    for (std::size_t index = 0; char &byte : payload)
        byte = char(byte ^ mask[index++ % 4]);
    return webSocketHeader(opcode, payload.size(), isFinal) + payload;
}

QByteArray WebSocketReader::feed(const QByteArray &bytes)
{
    m_bytes += bytes;
    if (const qsizetype end = status == 0 ? m_bytes.indexOf("\r\n\r\n") : -1; end >= 0) {
        status = m_bytes.split(' ').value(1).toInt();
        m_bytes.remove(0, end + 4);
    }
    if (status >= 400)
        reason += std::exchange(m_bytes, {});
    QByteArray content;
    while (status == 101 && takeFrame(content)) {
    }
    return content;
}

bool WebSocketReader::takeFrame(QByteArray &content)
{
    const QByteArray header = m_bytes.left(10).leftJustified(10, 0);
    const int shortSize = header[1] & 0x7F;
    const qsizetype start = shortSize < 126 ? 2 : shortSize == 126 ? 4 : 10;
    const qint64 size = shortSize < 126    ? shortSize
                        : shortSize == 126 ? qFromBigEndian<quint16>(header.data() + 2)
                                           : qFromBigEndian<qint64>(header.data() + 2);
    if (m_bytes.size() < start + size)
        return false;
    const QByteArray payload = m_bytes.mid(start, size);
    m_bytes.remove(0, start + size);

    const auto opcode = Opcode(header[0] & 0x0F);
    pongs += opcode == Opcode::Pong;
    if (opcode == Opcode::Binary || opcode == Opcode::Continuation)
        content += payload;
    if (opcode == Opcode::Close && closeCode == 0 && size >= 2) {
        closeCode = qFromBigEndian<quint16>(payload.data());
        reason = payload.sliced(2);
    }
    return true;
}

} // namespace muster::test
