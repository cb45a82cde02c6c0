#include "handshake/HandshakeThread.h"

namespace muster {

HandshakeThread::HandshakeThread(const TransportSettings &settings, IoPath path, HandshakePool::Deliver admit)
    : m_admit(std::move(admit)),
      m_pool(new HandshakePool(settings, [this](Arrival arrival) { handOver(std::move(arrival)); }))
{
    m_thread.setObjectName("muster-accept");
    m_pool->moveToThread(&m_thread);
    connect(&m_thread, &QThread::finished, m_pool, &QObject::deleteLater);
    startThread(m_thread, path);
}

HandshakeThread::~HandshakeThread()
{
    m_thread.quit();
    m_thread.wait();
}

Result<Endpoint> HandshakeThread::listen(const Endpoint &endpoint)
{
    Result<Endpoint> bound = Failure();
    QMetaObject::invokeMethod(
        m_pool, [&] { bound = m_pool->listen(endpoint); }, Qt::BlockingQueuedConnection);
    return bound;
}

void HandshakeThread::setTls(const QSslConfiguration &tls)
{
    QMetaObject::invokeMethod(
        m_pool, [&] { m_pool->setTls(tls); }, Qt::BlockingQueuedConnection);
}

/// On its way the socket belongs to no thread, so it reads nothing before its link is there to hear of it.
void HandshakeThread::handOver(Arrival arrival)
{
    arrival.socket->moveToThread(nullptr);
    QMetaObject::invokeMethod(
        this,
        [this, moving = std::make_shared<Arrival>(std::move(arrival))] {
            moving->socket->moveToThread(thread());
            m_admit(std::move(*moving));
            m_pool->release();
        },
        Qt::QueuedConnection);
}

} // namespace muster
