#pragma once

#include "Transport.h"
#include "wire/Time.h"

namespace muster::bench {

using sdk::Transport;

/// Opens streams to some servers and waits on them. The rest of the load tester knows no more of a transport
/// than this. Throws Failure where this machine cannot go on.
class Network
{
public:
    /// Must live for as long as the network is waited on. It may be called after dropping its stream.
    class Handler
    {
    public:
        virtual ~Handler() = default;
        virtual void read() = 0; ///< Its stream has input, or has failed.
    };

    virtual ~Network() = default;

    /// Players are dealt out to the servers in turn. The stream may still be connecting, and must not outlive
    /// the network. What it has read is valid only until any stream is next read.
    virtual std::unique_ptr<Transport> dial(int player, Handler &handler) = 0;

    /// Waits until something happens or `longest` has passed, and tells the handlers.
    virtual void wait(Duration longest) = 0;
};

} // namespace muster::bench
