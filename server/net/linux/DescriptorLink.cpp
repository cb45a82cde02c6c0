#include "linux/DescriptorLink.h"

#include <QEvent>
#include <QHostAddress>
#include <QVarLengthArray>

#include <cerrno>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

namespace muster {
namespace {

constexpr int SendFlags = MSG_DONTWAIT | MSG_NOSIGNAL;

bool mustTryLater()
{
    return errno == EAGAIN || errno == EINTR;
}

ssize_t sendPieces(int descriptor, std::span<const ByteView> pieces)
{
    if (pieces.size() == 1)
        return ::send(descriptor, pieces.front().data(), pieces.front().size(), SendFlags);
    QVarLengthArray<iovec, 64> vectors;
    for (const QByteArrayView piece : pieces)
        vectors.append({const_cast<char *>(piece.data()), std::size_t(piece.size())});
    const msghdr message{.msg_iov = vectors.data(), .msg_iovlen = std::size_t(vectors.size())};
    return ::sendmsg(descriptor, &message, SendFlags);
}

} // namespace

DescriptorLink::DescriptorLink(int descriptor) : m_descriptor(descriptor)
{
    const int on = 1;
    ::setsockopt(descriptor, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
}

DescriptorLink::~DescriptorLink()
{
    m_readNotifier.setEnabled(false);
    m_writeNotifier.reset();
    ::close(m_descriptor);
}

RemoteKey DescriptorLink::remote() const
{
    sockaddr_in6 peer{}; // Holds an IPv4 address too, with the port in the same place.
    socklen_t size = sizeof peer;
    auto *address = reinterpret_cast<sockaddr *>(&peer);
    ::getpeername(m_descriptor, address, &size);
    return {QHostAddress(address), ntohs(peer.sin6_port)};
}

qsizetype DescriptorLink::write(std::span<const ByteView> pieces)
{
    qsizetype offered = 0;
    for (const QByteArrayView piece : pieces)
        offered += piece.size();

    const ssize_t taken = sendPieces(m_descriptor, pieces);
    // A broken socket also reads as ended, after the input that it still holds.
    if (taken == offered || (taken < 0 && !mustTryLater()))
        return offered;
    if (!m_writeNotifier)
        m_writeNotifier = std::make_unique<Notifier>(*this, QSocketNotifier::Write);
    m_writeNotifier->setEnabled(true);
    return std::max<ssize_t>(taken, 0);
}

void DescriptorLink::finish()
{
    ::shutdown(m_descriptor, SHUT_WR);
}

// One read a turn: a busy socket stays ready, and cannot starve the others.
void DescriptorLink::readable()
{
    const std::span<char> buffer = readBuffer();
    const ssize_t size = ::recv(m_descriptor, buffer.data(), buffer.size(), MSG_DONTWAIT);
    if (size > 0)
        received({buffer.data(), size});
    else if (size == 0 || !mustTryLater())
        lost();
}

void DescriptorLink::writable()
{
    m_writeNotifier->setEnabled(false);
    drained();
}

bool DescriptorLink::Notifier::event(QEvent *event)
{
    if (event->type() != QEvent::SockAct)
        return QSocketNotifier::event(event);
    if (type() == Read)
        m_link.readable();
    else
        m_link.writable();
    return true;
}

} // namespace muster
