#pragma once

#include "BenchOptions.h"
#include "Transport.h"
#include "transport/TlsLayer.h"

#include <vector>

#include <sys/socket.h>

namespace muster::bench {

using sdk::Transport;

/// Opens streams on bare descriptors and waits on them with epoll, so that the server tires before the load
/// tester does. Throws Failure where this machine cannot go on.
class Network
{
public:
    /// Must live for as long as its stream.
    class Handler
    {
    public:
        virtual ~Handler() = default;
        virtual void read() = 0; ///< Its stream has input, or has failed.
    };

    explicit Network(const Options &options);
    ~Network();
    Q_DISABLE_COPY_MOVE(Network)

    /// Players are dealt out to the servers in turn. The stream must not outlive the network, and what it has
    /// read is valid only until any stream is next read.
    std::unique_ptr<Transport> dial(int player, Handler &handler);

    /// Waits until something happens or `longest` has passed, and tells the handlers.
    void wait(Duration longest);

private:
    class TcpStream;
    struct Server {
        Endpoint endpoint;
        QString name;
        sockaddr_storage address{};
        socklen_t addressSize = 0;
    };

    static Server resolve(const Endpoint &server);
    void spreadOverLoopback(int descriptor, const Server &server);

    std::vector<Server> m_servers;
    std::optional<TlsContext> m_tls;
    quint32 m_dialled = 0;
    int m_epoll = -1;
    std::vector<char> m_buffer;
};

} // namespace muster::bench
