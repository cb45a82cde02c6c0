#pragma once

#include "net/Network.h"
#include "util/Endpoint.h"

#include <vector>

#include <sys/socket.h>

namespace muster::bench {

/// Plain TCP on bare descriptors and epoll, so that the server tires before the load tester does.
class TcpNetwork final : public Network
{
public:
    explicit TcpNetwork(const Endpoint &server);
    ~TcpNetwork() override;
    Q_DISABLE_COPY_MOVE(TcpNetwork)

    std::unique_ptr<Stream> dial(Handler &handler) override;
    void wait(Duration longest) override;

private:
    class TcpStream;

    void resolve(const Endpoint &server);
    void spreadOverLoopback(int descriptor);

    QString m_name;
    sockaddr_storage m_address{};
    socklen_t m_addressSize = 0;
    quint32 m_dialled = 0;
    int m_epoll = -1;
    std::vector<char> m_buffer;
};

} // namespace muster::bench
