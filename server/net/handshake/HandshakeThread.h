#pragma once

#include "IoPath.h"
#include "handshake/HandshakePool.h"

#include <QThread>

namespace muster {

/// Runs a HandshakePool on a thread of its own, because each TLS handshake would hold up every room for about
/// a millisecond. Sockets that are ready move to the thread of this object.
class HandshakeThread : public QObject
{
public:
    /// `admit` is called on this object's thread while it exists.
    HandshakeThread(const TransportSettings &settings, IoPath path, HandshakePool::Deliver admit);
    ~HandshakeThread() override;

    Result<Endpoint> listen(const Endpoint &endpoint);

    /// For connections accepted from now on.
    void setTls(const QSslConfiguration &tls);

private:
    void handOver(Arrival arrival);

    HandshakePool::Deliver m_admit;
    QThread m_thread;
    HandshakePool *m_pool;
};

} // namespace muster
