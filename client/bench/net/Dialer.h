#pragma once

#include "net/Stream.h"
#include "util/Endpoint.h"

#include <memory>

#include <sys/socket.h>

namespace muster::bench {

/// Opens streams to one server. Throws Failure where this machine cannot.
class Dialer
{
public:
    explicit Dialer(const Endpoint &server);

    /// The stream may still be connecting.
    std::unique_ptr<Stream> dial();

private:
    void spreadOverLoopback(int descriptor);

    QString m_name;
    sockaddr_storage m_address{};
    socklen_t m_addressSize = 0;
    quint32 m_dialled = 0;
};

} // namespace muster::bench
