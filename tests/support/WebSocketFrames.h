#pragma once

#include <QByteArrayList>
#include <QString>

// A client's side of RFC 6455 by hand, so that tests need not share Qt's reading of it and can break its
// rules.
namespace muster::test {

enum class Opcode : quint8 { Continuation = 0, Text = 1, Binary = 2, Close = 8, Ping = 9, Pong = 10 };

QByteArray upgradeRequest(const QString &path = {}, const QByteArrayList &headers = {});
QByteArray webSocketHeader(Opcode opcode, quint64 size, bool isFinal = true);
QByteArray webSocketFrame(Opcode opcode, QByteArray payload, bool isFinal = true);

/// Reads what a server sends: its HTTP response, then frames.
class WebSocketReader
{
public:
    /// Returns the content of the binary frames that `bytes` complete.
    QByteArray feed(const QByteArray &bytes);

    int status = 0;
    QByteArray reason; ///< The body of a refusal, or the text of a Close frame.
    int closeCode = 0;
    int pongs = 0;

private:
    bool takeFrame(QByteArray &content);

    QByteArray m_bytes;
};

} // namespace muster::test
