#pragma once

#include "RemoteKey.h"
#include "text/Result.h"
#include "wire/Bytes.h"

namespace muster {

/// What a balancer puts before a connection's bytes, in version 1 or 2 of the PROXY protocol.
struct ProxyHeader {
    /// Of the header at the start of `bytes`. Its size is 0 while more must come.
    static Result<ProxyHeader> read(QByteArrayView bytes);

    Size size = 0;
    std::optional<RemoteKey> source{}; ///< None for the balancer's own connections.
};

} // namespace muster
