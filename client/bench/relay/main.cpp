// The floor for Muster's benchmarks: about the least a server can do to pass messages around rooms. It has no
// sessions, limits, timers or resume, so it listens on loopback only, on a port that it picks and prints.
//
// usage: muster-bare-relay [PEM]    With a file that holds a certificate and its key, it speaks TLS.

#include "RelayPackets.h"
#include "transport/TlsLayer.h"

#include <array>
#include <cstdio>
#include <fstream>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <sys/epoll.h>
#include <sys/resource.h>
#include <unistd.h>

namespace {

struct Client {
    std::string unread;
    std::string unsent;
    std::vector<int> *room = nullptr;
    bool blocked = false;
    std::unique_ptr<muster::TlsLayer> tls;
    std::string unsealed;
};

const int poller = epoll_create1(0);
std::vector<Client> clients; // By descriptor.
std::unordered_map<std::string, std::vector<int>> rooms;
std::vector<int> unflushed;
std::optional<muster::TlsContext> tlsContext;

void watch(int operation, int descriptor, std::uint32_t events)
{
    epoll_event event{events, {.fd = descriptor}};
    epoll_ctl(poller, operation, descriptor, &event);
}

void queue(int descriptor, std::string_view packet)
{
    Client &client = clients[descriptor];
    std::string &waiting = client.tls ? client.unsealed : client.unsent;
    if (waiting.empty())
        unflushed.push_back(descriptor);
    waiting += packet;
}

void flush(int descriptor)
{
    Client &client = clients[descriptor];
    if (client.tls)
        client.tls->seal(client.unsealed, client.unsent);
    client.unsealed.clear();
    if (client.unsent.empty())
        return;
    const ssize_t sent = send(descriptor, client.unsent.data(), client.unsent.size(), MSG_NOSIGNAL);
    client.unsent.erase(0, std::max<ssize_t>(sent, 0));
    if (client.blocked == client.unsent.empty()) {
        client.blocked = !client.blocked;
        watch(EPOLL_CTL_MOD, descriptor, client.blocked ? EPOLLIN | EPOLLOUT : std::uint32_t(EPOLLIN));
    }
}

std::size_t u16At(std::string_view bytes, std::size_t offset)
{
    return std::uint8_t(bytes[offset]) << 8 | std::uint8_t(bytes[offset + 1]);
}

void handle(int sender, std::string_view packet)
{
    std::vector<int> *&room = clients[sender].room;
    if (u16At(packet, 2) == muster::relay::Join && !room) {
        room = &rooms[std::string(packet.substr(4))];
        room->push_back(sender);
    }
    if (u16At(packet, 2) != muster::relay::Data || !room)
        return queue(sender, packet);
    for (const int member : *room) {
        if (member != sender)
            queue(member, packet);
    }
}

void receive(int descriptor)
{
    static std::array<char, 65536> buffer;
    Client &client = clients[descriptor];
    const ssize_t size = recv(descriptor, buffer.data(), buffer.size(), 0);
    if (size <= 0) {
        if (client.room)
            std::erase(*client.room, descriptor);
        client = {};
        close(descriptor);
        return;
    }
    std::string_view bytes(buffer.data(), size);
    if (client.tls) {
        bytes = muster::ByteView(client.tls->open(bytes, client.unsent));
        if (!client.unsent.empty())
            unflushed.push_back(descriptor);
    }
    if (!client.unread.empty())
        bytes = client.unread += bytes;
    for (; bytes.size() >= 4 && u16At(bytes, 0) >= 4 && u16At(bytes, 0) <= bytes.size();
         bytes.remove_prefix(u16At(bytes, 0)))
        handle(descriptor, bytes.substr(0, u16At(bytes, 0)));
    client.unread = std::string(bytes);
}

void admit(int listener)
{
    for (int descriptor; (descriptor = accept4(listener, nullptr, nullptr, SOCK_NONBLOCK)) >= 0;) {
        clients.resize(std::max<std::size_t>(clients.size(), descriptor + 1));
        if (tlsContext)
            clients[descriptor].tls = std::make_unique<muster::TlsLayer>(*tlsContext);
        watch(EPOLL_CTL_ADD, descriptor, EPOLLIN);
    }
}

int listenOnLoopback()
{
    const int listener = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0);
    const int on = 1;
    setsockopt(listener, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on); // Accepted sockets inherit it.
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    auto *name = reinterpret_cast<sockaddr *>(&address);
    socklen_t size = sizeof address;
    if (bind(listener, name, size) || listen(listener, SOMAXCONN) || getsockname(listener, name, &size)) {
        std::perror("muster-bare-relay: cannot listen");
        std::exit(1);
    }
    std::printf("listening on %s://127.0.0.1:%d\n", tlsContext ? "tls" : "tcp", ntohs(address.sin_port));
    std::fflush(stdout);
    return listener;
}

} // namespace

int main(int argc, char **argv)
{
    if (argc > 1) {
        std::ifstream file(argv[1]);
        const std::string pem(std::istreambuf_iterator<char>(file), {});
        try {
            tlsContext = muster::TlsContext::forServer(pem, pem);
        } catch (const std::runtime_error &error) {
            std::fprintf(stderr, "muster-bare-relay: cannot use %s: %s\n", argv[1], error.what());
            return 1;
        }
    }
    rlimit files{};
    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);

    const int listener = listenOnLoopback();
    watch(EPOLL_CTL_ADD, listener, EPOLLIN);
    for (std::array<epoll_event, 1024> events;; unflushed.clear()) {
        const int count = epoll_wait(poller, events.data(), events.size(), -1);
        for (int i = 0; i < count; ++i) {
            const int descriptor = events[i].data.fd;
            if (descriptor == listener)
                admit(listener);
            else if (events[i].events != EPOLLOUT)
                receive(descriptor);
            if (events[i].events & EPOLLOUT)
                unflushed.push_back(descriptor);
        }
        for (const int descriptor : unflushed)
            flush(descriptor);
    }
}
