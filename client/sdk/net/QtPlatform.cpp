#include "net/QtPlatform.h"

#include "net/SocketStream.h"
#include "net/StreamTransport.h"
#include "net/Tls.h"
#include "net/WebSocketStream.h"

#include <QDeadlineTimer>
#include <QRandomGenerator>

namespace muster::sdk {
namespace {

constexpr auto LingerAtExit = 1s;

} // namespace

QtPlatform::QtPlatform(QObject *parent) : QObject(parent)
{
    m_timer.setSingleShot(true);
    m_timer.setTimerType(Qt::PreciseTimer);
    connect(&m_timer, &QTimer::timeout, this, [this] {
        m_wakeAt = Never;
        wake();
    });
}

QtPlatform::~QtPlatform()
{
    const QDeadlineTimer deadline(LingerAtExit);
    for (Stream *stream : findChildren<Stream *>())
        stream->finish(deadline);
}

std::optional<Failure> QtPlatform::prepare(const Endpoint &server, const QString &caFile)
{
#ifndef MUSTER_HAS_WEBSOCKETS
    if (server.isWebSocket())
        return Failure{QStringLiteral(MUSTER_LACKS_WEBSOCKETS)};
#endif
    if (!server.isEncrypted())
        return {};
    const Result<QSslConfiguration> configuration = tls::clientConfiguration(caFile);
    if (!configuration)
        return Failure{configuration.problem()};
    m_tls = std::make_unique<QSslConfiguration>(*configuration);
    return {};
}

std::unique_ptr<Transport> QtPlatform::dial(const Endpoint &server)
{
    // News goes through the timer, so that no handler runs, or deletes anything, inside a socket's signal.
    return std::make_unique<StreamTransport>(newStream(server), [this] { wakeBy(Instant()); });
}

Stream *QtPlatform::newStream(const Endpoint &server)
{
    const QSslConfiguration *tls = server.isEncrypted() ? m_tls.get() : nullptr;
#ifdef MUSTER_HAS_WEBSOCKETS
    if (server.isWebSocket())
        return new WebSocketStream(server, tls, *this);
#endif
    return new SocketStream(server, tls, *this);
}

quint32 QtPlatform::randomSeed()
{
    return QRandomGenerator::global()->generate();
}

void QtPlatform::wakeBy(Instant deadline)
{
    if (deadline >= m_wakeAt)
        return;
    m_wakeAt = deadline;
    const Duration wait = std::clamp<Duration>(deadline - now(), 0s, 1h);
    m_timer.start(std::chrono::ceil<std::chrono::milliseconds>(wait));
}

} // namespace muster::sdk
