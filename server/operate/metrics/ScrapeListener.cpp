#include "ScrapeListener.h"

#include <QTcpSocket>
#include <QUrl>

namespace muster::metrics {
namespace {

constexpr qsizetype MaxConnections = 10;
constexpr qint64 MaxRequestBytes = 16 << 10;
constexpr auto Lifetime = 10s;

QByteArray response(const QByteArray &status, const QByteArray &body)
{
    return "HTTP/1.1 " + status
           + "\r\nContent-Type: text/plain; version=0.0.4; charset=utf-8\r\nContent-Length: "
           + QByteArray::number(body.size()) + "\r\nConnection: close\r\n\r\n" + body;
}

} // namespace

ScrapeListener::~ScrapeListener()
{
    while (!m_connections.isEmpty())
        drop(m_connections.first());
}

void ScrapeListener::adopt(qintptr descriptor)
{
    if (m_connections.size() == MaxConnections) {
        QTcpSocket *oldest = m_connections.first();
        oldest->waitForReadyRead(0); // In a burst its request may have come, and be unread.
        drop(oldest);
    }
    auto *socket = new QTcpSocket(this);
    socket->setSocketDescriptor(descriptor);
    socket->setReadBufferSize(MaxRequestBytes);
    m_connections.append(socket);
    connect(socket, &QTcpSocket::readyRead, this, [this, socket] { read(*socket); });
    connect(socket, &QTcpSocket::disconnected, this, [this, socket] { drop(socket); });
    QTimer::singleShot(Lifetime, socket, [this, socket] { drop(socket); });
}

void ScrapeListener::read(QTcpSocket &socket)
{
    const QByteArray request = socket.peek(MaxRequestBytes);
    const bool isWhole = request.contains("\n\r\n") || request.contains("\n\n");
    if (!isWhole && request.size() < MaxRequestBytes)
        return;
    disconnect(&socket, &QTcpSocket::readyRead, this, nullptr);
    socket.write(isWhole ? responseTo(request.first(request.indexOf('\n')))
                         : response("431 Request Header Fields Too Large", "A request may have 16 KiB.\n"));
    socket.flush();
    socket.disconnectFromHost();
}

QByteArray ScrapeListener::responseTo(const QByteArray &requestLine)
{
    const QByteArrayList words = requestLine.simplified().split(' ');
    const QString path = QUrl::fromEncoded(words.value(1)).path();
    const QString folder = path.section(u'/', 0, 0, QString::SectionSkipEmpty);
    if (words.first() != "GET" || folder.compare(u"metrics", Qt::CaseInsensitive) != 0)
        return response("404 Not Found", "This port answers GET /metrics.\n");
    return response("200 OK", m_exposition.scrape());
}

void ScrapeListener::drop(QTcpSocket *socket)
{
    if (!m_connections.removeOne(socket))
        return;
    socket->abort();
    socket->deleteLater();
}

} // namespace muster::metrics
