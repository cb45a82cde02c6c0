#pragma once

#include "util/Endpoint.h"

#include <QTcpServer>

namespace muster {

class CoreDriver;

enum class IoPath {
    Tuned,    ///< epoll and bare descriptors. Linux only; elsewhere the same as Portable.
    Portable, ///< Qt's own event dispatcher and QTcpSocket.
};

/// Accepts connections at one address and hands them to the core.
class Listener : public QTcpServer
{
    Q_OBJECT

public:
    /// How many it accepts before the established sessions get their turn.
    static constexpr int BatchSize = 32;

    Listener(CoreDriver &driver, IoPath path);

    /// Returns where it really listens: a name resolved, and a port picked for 0.
    Result<Endpoint> open(const Endpoint &endpoint);

protected:
    void incomingConnection(qintptr descriptor) override;

private:
    void adopt(qintptr descriptor);
    void startNextBatch();

    CoreDriver &m_driver;
    IoPath m_path;
    int m_acceptedInBatch = 0;
};

} // namespace muster
