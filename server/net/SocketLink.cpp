#include "SocketLink.h"

#include "platform/Tls.h"

#include <QSslSocket>

#ifdef Q_OS_WIN
#include <winsock2.h>
#define SHUT_WR SD_SEND
#else
#include <sys/socket.h>
#endif

namespace muster {
namespace {

// QTcpSocket's own buffers are unbounded. Anything beyond these waits in the core, where it is counted.
constexpr qint64 ReadBufferSize = 64 * 1024;
constexpr qint64 WriteBufferSize = 256 * 1024;

} // namespace

SocketLink::SocketLink(std::unique_ptr<QTcpSocket> socket) : m_socket(std::move(socket))
{
    QTcpSocket *raw = m_socket.get();
    raw->setReadBufferSize(ReadBufferSize);
    raw->setSocketOption(QAbstractSocket::LowDelayOption, 1);
    QObject::connect(raw, &QTcpSocket::readyRead, raw, [this] { wake(); });
    QObject::connect(raw, &QTcpSocket::bytesWritten, raw, [this] { bytesWritten(); });
    if (const auto *encrypted = qobject_cast<QSslSocket *>(raw))
        QObject::connect(encrypted, &QSslSocket::encryptedBytesWritten, raw, [this] { bytesWritten(); });
    QObject::connect(raw, &QTcpSocket::disconnected, raw, [this] { giveUp(); });
    // A damaged TLS record is an error, but leaves the socket connected.
    QObject::connect(raw, &QTcpSocket::errorOccurred, raw, [this] { giveUp(); });
    wake();
}

SocketLink::~SocketLink()
{
    QObject::disconnect(m_socket.get(), nullptr, m_socket.get(), nullptr);
    m_socket->abort();
}

qsizetype SocketLink::write(std::span<const ByteView> pieces)
{
    const qint64 room = m_broken ? 0 : std::max<qint64>(WriteBufferSize - tls::unsentBytes(*m_socket), 0);
    QByteArray taken;
    for (const QByteArrayView piece : pieces) {
        m_full = taken.size() + piece.size() > room;
        taken.append(m_full ? piece.first(room - taken.size()) : piece);
        if (m_full)
            break;
    }
    if (!taken.isEmpty()) {
        send(taken);
        m_socket->flush();
    }
    return taken.size();
}

void SocketLink::finish()
{
    m_finishing = true;
    wake();
}

void SocketLink::setReading(bool on)
{
    m_reading = on;
    if (on)
        wake();
}

void SocketLink::send(const QByteArray &bytes)
{
    m_socket->write(bytes);
}

void SocketLink::read()
{
    const std::span<char> buffer = readBuffer();
    while ((m_reading || m_broken) && m_socket->bytesAvailable() > 0) {
        const qint64 size = m_socket->read(buffer.data(), std::ssize(buffer));
        if (size <= 0)
            return;
        received({buffer.data(), size});
    }
}

void SocketLink::giveUp()
{
    wake();
    m_broken = true;
}

/// The core hears nothing from within a socket's signal: flush() can emit any of them, from within write().
void SocketLink::wake()
{
    if (!m_broken && !std::exchange(m_woken, true))
        QMetaObject::invokeMethod(
            m_socket.get(), [this] { attend(); }, Qt::QueuedConnection);
}

void SocketLink::attend()
{
    m_woken = false;
    read();
    if (m_broken)
        return lost();
    if (tls::unsentBytes(*m_socket) > 0)
        return;
    // Qt has no half close, and a full one with input unread would reset the Goodbye away.
    if (std::exchange(m_finishing, false))
        ::shutdown(int(m_socket->socketDescriptor()), SHUT_WR);
    else if (std::exchange(m_full, false))
        drained();
}

void SocketLink::bytesWritten()
{
    if (m_full || m_finishing)
        wake();
}

} // namespace muster
