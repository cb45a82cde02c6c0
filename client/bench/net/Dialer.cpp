#include "net/Dialer.h"

#include "util/Text.h"

#include <cerrno>
#include <cstring>

#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <unistd.h>

namespace muster::bench {
namespace {

using namespace Qt::StringLiterals;

QString explainSocketError(int error, const QString &server)
{
    switch (error) {
    case 0:
    case EPIPE:
    case ECONNRESET:
        return u"The server at %1 closed a connection without giving a reason."_s.arg(server);
    case ECONNREFUSED:
        return u"Nothing is listening at %1."_s.arg(server);
    case EMFILE:
    case ENFILE:
        return u"This machine is out of file descriptors. Raise `ulimit -n` or lower --sessions."_s;
    case EADDRNOTAVAIL:
        return u"This machine has no local port left for %1. Widen net.ipv4.ip_local_port_range or lower "
               "--sessions."_s.arg(server);
    default:
        return u"The connection to %1 failed: %2."_s.arg(server, qt_error_string(error));
    }
}

template <typename T>
void setOption(int descriptor, int level, int option, T value)
{
    setsockopt(descriptor, level, option, &value, sizeof value);
}

class TcpStream final : public Stream
{
public:
    TcpStream(int descriptor, QString server) : m_descriptor(descriptor), m_server(std::move(server))
    {
        setOption(descriptor, IPPROTO_TCP, TCP_NODELAY, 1);
        // Closing resets the link, so no TIME_WAIT socket is left to slow the next run's connect().
        setOption(descriptor, SOL_SOCKET, SO_LINGER, linger{1, 0});
    }
    ~TcpStream() override { close(m_descriptor); }
    Q_DISABLE_COPY_MOVE(TcpStream)

    int descriptor() const override { return m_descriptor; }
    QString problem() const override { return explainSocketError(m_error, m_server); }

    std::optional<QByteArrayView> read(std::span<char> buffer) override
    {
        const ssize_t size = recv(m_descriptor, buffer.data(), buffer.size(), 0);
        if (size == 0 || (size < 0 && noteFailure()))
            return std::nullopt;
        return QByteArrayView(buffer.data(), std::max<ssize_t>(size, 0));
    }

    qsizetype write(QByteArrayView bytes) override
    {
        const ssize_t size = send(m_descriptor, bytes.data(), bytes.size(), MSG_NOSIGNAL);
        if (size >= 0)
            return size;
        return noteFailure() ? bytes.size() : 0;
    }

private:
    /// Keeps the first error, which the system reports only once. False if the call merely has to wait.
    bool noteFailure()
    {
        if (errno == EAGAIN)
            return false;
        m_error = m_error != 0 ? m_error : errno;
        return true;
    }

    int m_descriptor;
    int m_error = 0;
    QString m_server;
};

} // namespace

Dialer::Dialer(const Endpoint &server) : m_name(server.hostAndPort())
{
    const addrinfo hints{.ai_socktype = SOCK_STREAM};
    addrinfo *found = nullptr;
    if (const int error =
            getaddrinfo(qUtf8Printable(server.host), QByteArray::number(server.port), &hints, &found)) {
        throw Failure{u"Cannot find the host %1: %2."_s.arg(inQuotes(server.host),
                                                            QString::fromUtf8(gai_strerror(error)))};
    }
    // IPv4 first: `localhost` names ::1 too, and a server listens on 127.0.0.1 unless told otherwise.
    const addrinfo *chosen = found;
    while (chosen->ai_family != AF_INET && chosen->ai_next)
        chosen = chosen->ai_next;
    m_addressSize = chosen->ai_addrlen;
    std::memcpy(&m_address, chosen->ai_addr, m_addressSize);
    freeaddrinfo(found);
}

std::unique_ptr<Stream> Dialer::dial()
{
    const int descriptor = socket(m_address.ss_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (descriptor < 0)
        throw Failure{explainSocketError(errno, m_name)};
    auto stream = std::make_unique<TcpStream>(descriptor, m_name);
    spreadOverLoopback(descriptor);
    if (connect(descriptor, reinterpret_cast<const sockaddr *>(&m_address), m_addressSize) != 0
        && errno != EINPROGRESS)
        throw Failure{explainSocketError(errno, m_name)};
    return stream;
}

// connect() searches for a free port, slowly once half of them are taken. Each source address has its own.
void Dialer::spreadOverLoopback(int descriptor)
{
    constexpr quint32 SourceAddresses = 64;
    sockaddr_in address{};
    std::memcpy(&address, &m_address, sizeof address);
    if (address.sin_family != AF_INET || ntohl(address.sin_addr.s_addr) >> IN_CLASSA_NSHIFT != IN_LOOPBACKNET)
        return;
    address.sin_port = 0;
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK + m_dialled++ % SourceAddresses);
    setOption(descriptor, IPPROTO_IP, IP_BIND_ADDRESS_NO_PORT, 1);
    if (bind(descriptor, reinterpret_cast<const sockaddr *>(&address), sizeof address) != 0)
        throw Failure{explainSocketError(errno, m_name)};
}

} // namespace muster::bench
