#include "handshake/Handshake.h"

#include "handshake/UpgradeRequest.h"
#include "text/Text.h"
#include "text/Units.h"
#include "wire/Codec.h"
#include "wire/ConnectionPackets.h"

#ifdef MUSTER_HAS_WEBSOCKETS
#include "websocket/Framing.h"
#endif

#include <QSslSocket>

namespace muster {
namespace {

using namespace Qt::StringLiterals;
using HttpStatus = Handshake::HttpStatus;

constexpr qint64 MaxRequestBytes = 16 * 1024;
constexpr QByteArrayView EndOfRequest("\r\n\r\n");
constexpr char TlsHandshakeRecord = 0x16;

QByteArray httpResponse(HttpStatus refusal, const QString &text)
{
    const QByteArray body = text.toUtf8() + '\n';
    return "HTTP/1.1 " + QByteArray::number(int(refusal))
           + " Refused\r\nConnection: close\r\nContent-Type: text/plain; charset=utf-8\r\n"
           + "X-Content-Type-Options: nosniff\r\nContent-Length: " + QByteArray::number(body.size())
           + "\r\n\r\n" + body;
}

/// For what does not speak HTTP, and so may be a Muster client that was given the wrong scheme.
QByteArray goodbye(HttpStatus refusal, const QString &text)
{
    if (refusal == HttpStatus::BadRequest)
        return wire::encode<QByteArray>(wire::Goodbye{CloseReason::Version, text.toStdString()});
    return wire::encode<QByteArray>(
        wire::Goodbye{refusal == HttpStatus::Busy ? CloseReason::ServerFull : CloseReason::IdleTimeout,
                      text.toStdString(), true});
}

QString wrongScheme(const Endpoint &listener)
{
    return u"This port takes %1:// connections"_s.arg(listener.url().section(u':', 0, 0));
}

} // namespace

Handshake::Handshake(qintptr descriptor, Endpoint listener, const TransportSettings &settings,
                     const QSslConfiguration &tls)
    : m_listener(std::move(listener)), m_settings(settings), m_tls(tls)
{
    m_arrival.socket =
        m_listener.isEncrypted() ? std::make_unique<QSslSocket>() : std::make_unique<QTcpSocket>();
    socket().setSocketDescriptor(descriptor);
    socket().setReadBufferSize(MaxRequestBytes);
    socket().setSocketOption(QAbstractSocket::LowDelayOption, 1);
    m_arrival.remote = RemoteKey(socket().peerAddress(), socket().peerPort());

    // Queued, because a socket cannot change threads from within its own signal.
    connect(&socket(), &QTcpSocket::readyRead, this, &Handshake::advance, Qt::QueuedConnection);
    connect(&socket(), &QTcpSocket::disconnected, this,
            [this] { fail(m_step == Step::Upgrade ? u"The WebSocket request is not valid"_s : QString()); });
    connect(&socket(), &QTcpSocket::errorOccurred, this, [this](QAbstractSocket::SocketError error) {
        fail(error == QAbstractSocket::RemoteHostClosedError ? QString() : socket().errorString());
    });
}

Handshake::~Handshake()
{
    if (m_arrival.socket) {
        socket().disconnect(this);
        socket().abort();
    }
}

Arrival Handshake::takeArrival()
{
    socket().disconnect(this);
    return std::move(m_arrival);
}

void Handshake::refuse(HttpStatus refusal, const QString &reason)
{
    const Step step = m_step;
    fail(reason);
    if (step == Step::FirstBytes || step == Step::Request) {
        socket().write(m_speaksHttp ? httpResponse(refusal, reason) : goodbye(refusal, reason));
        socket().flush();
    }
}

void Handshake::advance()
{
    if (m_step == Step::FirstBytes)
        readFirstBytes();
    if (m_step == Step::Tls && static_cast<QSslSocket &>(socket()).isEncrypted()) {
        if (!m_listener.isWebSocket())
            return succeed();
        m_step = Step::Request;
    }
    if (m_step == Step::Request)
        readRequest();
}

/// TLS begins only now, so that a silent connection costs next to nothing.
void Handshake::readFirstBytes()
{
    const QByteArray first = socket().peek(1);
    if (first.isEmpty())
        return;
    m_speaksHttp = QChar::isUpper(uchar(first.front()));
    if (!m_listener.isEncrypted()) {
        m_step = Step::Request;
    } else if (first.front() == TlsHandshakeRecord) {
        m_step = Step::Tls;
        auto &encrypted = static_cast<QSslSocket &>(socket());
        connect(&encrypted, &QSslSocket::encrypted, this, &Handshake::advance, Qt::QueuedConnection);
        encrypted.setSslConfiguration(m_tls);
        encrypted.startServerEncryption();
    } else {
        refuse(HttpStatus::BadRequest, wrongScheme(m_listener));
    }
}

void Handshake::readRequest()
{
    const QByteArray head = socket().peek(MaxRequestBytes);
    if (head.isEmpty())
        return;
    m_speaksHttp = QChar::isUpper(uchar(head.front()));
    const qsizetype end = head.indexOf(EndOfRequest);
    if (!m_speaksHttp)
        refuse(HttpStatus::BadRequest, wrongScheme(m_listener));
    else if (end < 0 && head.size() == MaxRequestBytes)
        refuse(HttpStatus::TooLarge, u"The request is over "_s + formatSize(MaxRequestBytes));
    else if (end >= 0 && end + EndOfRequest.size() < socket().bytesAvailable()) // Qt would drop them.
        refuse(HttpStatus::BadRequest, u"Bytes came before the upgrade was answered"_s);
    else if (end >= 0)
        upgrade(UpgradeRequest(head));
}

void Handshake::upgrade(const UpgradeRequest &request)
{
    const Result<RemoteKey> player = request.player(remote(), m_settings.trustedProxies);
    if (!player)
        return refuse(HttpStatus::BadRequest, player.problem());
    m_arrival.remote = *player;
    if (!request.asksForWebSocket())
        return refuse(HttpStatus::BadRequest, wrongScheme(m_listener));
    if (!request.comesFrom(m_settings.allowedOrigins))
        return refuse(HttpStatus::Forbidden, u"The origin %1 is not allowed: see --allow-origin"_s.arg(
                                                 inQuotes(request.origin().left(256))));
    m_step = Step::Upgrade;
#ifdef MUSTER_HAS_WEBSOCKETS
    m_arrival.framing = new Framing(socket());
    connect(m_arrival.framing, &Framing::upgraded, this, &Handshake::succeed);
#endif
}

void Handshake::succeed()
{
    if (std::exchange(m_step, Step::Over) != Step::Over)
        emit succeeded();
}

void Handshake::fail(const QString &reason)
{
    if (std::exchange(m_step, Step::Over) != Step::Over)
        emit failed(reason);
}

} // namespace muster
