#include "SocketLink.h"

#include <QTcpSocket>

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
    QObject::connect(raw, &QTcpSocket::readyRead, raw, [this] { read(); });
    // Queued, because flush() emits both from within write().
    QObject::connect(
        raw, &QTcpSocket::bytesWritten, raw, [this] { bytesWritten(); }, Qt::QueuedConnection);
    QObject::connect(
        raw, &QTcpSocket::disconnected, raw, [this] { lost(); }, Qt::QueuedConnection);
}

SocketLink::~SocketLink()
{
    m_socket->disconnect();
    m_socket->abort();
}

qsizetype SocketLink::write(std::span<const QByteArrayView> pieces)
{
    qsizetype taken = 0;
    for (const QByteArrayView piece : pieces) {
        const bool connected = m_socket->state() == QAbstractSocket::ConnectedState;
        const qint64 room =
            connected ? std::clamp<qint64>(WriteBufferSize - m_socket->bytesToWrite(), 0, piece.size()) : 0;
        if (room > 0)
            m_socket->write(piece.data(), room);
        taken += room;
        m_full = room < piece.size();
        if (m_full)
            break;
    }
    m_socket->flush();
    return taken;
}

void SocketLink::finish()
{
    m_finishing = true;
    bytesWritten();
}

void SocketLink::read()
{
    const std::span<char> buffer = readBuffer();
    for (qint64 size = 0; (size = m_socket->read(buffer.data(), std::ssize(buffer))) > 0;)
        received({buffer.data(), size});
}

void SocketLink::bytesWritten()
{
    if (m_socket->bytesToWrite() > 0 || m_socket->state() != QAbstractSocket::ConnectedState)
        return;
    // Qt has no half close, and a full one with input unread would reset the Goodbye away.
    if (m_finishing)
        ::shutdown(int(m_socket->socketDescriptor()), SHUT_WR);
    else if (std::exchange(m_full, false))
        drained();
}

} // namespace muster
