#pragma once

#include "net/Network.h"
#include "text/Endpoint.h"

#include <QList>

#include <vector>

#include <sys/socket.h>

namespace muster::bench {

/// Plain TCP on bare descriptors and epoll, so that the server tires before the load tester does.
class TcpNetwork final : public Network
{
public:
    explicit TcpNetwork(const QList<Endpoint> &servers);
    ~TcpNetwork() override;
    Q_DISABLE_COPY_MOVE(TcpNetwork)

    std::unique_ptr<Transport> dial(int player, Handler &handler) override;
    void wait(Duration longest) override;

private:
    class TcpStream;
    struct Server {
        QString name;
        sockaddr_storage address{};
        socklen_t addressSize = 0;
    };

    static Server resolve(const Endpoint &server);
    void spreadOverLoopback(int descriptor, const Server &server);

    std::vector<Server> m_servers;
    quint32 m_dialled = 0;
    int m_epoll = -1;
    std::vector<char> m_buffer;
};

} // namespace muster::bench
