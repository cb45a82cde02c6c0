#pragma once

#include "SocketLink.h"
#include "websocket/Framing.h"

namespace muster {

/// The byte stream in binary WebSocket messages. QWebSocket cannot be made to stop reading.
class WebSocketLink final : public SocketLink
{
public:
    /// `framing` belongs to `socket`, and has been upgraded.
    WebSocketLink(std::unique_ptr<QTcpSocket> socket, Framing &framing, qint64 maxPacketRate);

    void finish() override;
    bool opensWithRoundTrip() const override { return true; }

private:
    void send(const QByteArray &bytes) override { m_framing.send(bytes); }
    void read() override;

    Framing &m_framing;
};

} // namespace muster
