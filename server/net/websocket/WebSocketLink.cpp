#include "websocket/WebSocketLink.h"

#include "platform/Tls.h"

#include <QTcpSocket>

namespace muster {
namespace {

using namespace Qt::StringLiterals;

/// Far more than write() ever leaves: the rest is pongs, which Qt queues unasked.
constexpr qint64 MaxUnsentBytes = 512 * 1024;

} // namespace

WebSocketLink::WebSocketLink(std::unique_ptr<QTcpSocket> socket, Framing &framing, qint64 maxPacketRate)
    : SocketLink(std::move(socket)), m_framing(framing)
{
    framing.limitOverhead(maxPacketRate);
    QObject::connect(&framing, &Framing::ended, &framing, [this] { giveUp(); });
}

void WebSocketLink::finish()
{
    if (socket().state() == QAbstractSocket::ConnectedState)
        m_framing.sendClose();
    SocketLink::finish();
}

void WebSocketLink::read()
{
    received(m_framing.takeInput());
    if (tls::unsentBytes(socket()) > MaxUnsentBytes)
        m_framing.refuse(QWebSocketProtocol::CloseCodePolicyViolated, u"Pongs are not being read"_s);
}

} // namespace muster
