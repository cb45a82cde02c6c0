#include "net/LayeredStream.h"

#include "text/Text.h"

namespace muster::bench {

using namespace Qt::StringLiterals;

LayeredStream::LayeredStream(std::unique_ptr<Transport> tcp, const Endpoint &server,
                             const std::optional<TlsContext> &tls)
    : m_tcp(std::move(tcp)), m_server(server)
{
    if (server.isEncrypted())
        m_layers.tls = std::make_unique<TlsLayer>(tls.value(), server.host.toStdString());
    std::string output;
    advance(m_layers.open({}, output), output);
    m_tcp->write(output);
}

void LayeredStream::write(ByteView bytes)
{
    if (m_step != Step::Open) {
        m_waiting += bytes;
        return;
    }
    thread_local std::string output;
    output.clear();
    m_layers.seal({&bytes, 1}, output);
    m_tcp->write(output);
}

ByteView LayeredStream::read()
{
    const ByteView input = m_tcp->read();
    std::string output;
    std::span<char> content =
        m_layers.open({const_cast<char *>(input.data()), std::size_t(input.size())}, output);
    if (m_step != Step::Open)
        content = advance(content, output);
    if (!output.empty())
        m_tcp->write(output);
    if (m_layers.hasEnded() && !m_failure) {
        const QString problem = QString::fromLatin1(m_layers.tls ? m_layers.tls->problem() : "");
        const QString sentence = problem.isEmpty()
                                     ? u"The connection to %1 was closed."_s.arg(m_server.url())
                                     : u"TLS with %1 failed: %2."_s.arg(m_server.url(), problem);
        m_failure = sentence.toStdString();
    }
    return content;
}

/// Returns what follows the handshakes.
std::span<char> LayeredStream::advance(std::span<char> plain, std::string &output)
{
    const auto send = [&](ByteView bytes) { m_layers.seal({&bytes, 1}, output); };
    if (m_step == Step::Tls && (!m_layers.tls || m_layers.tls->isEstablished())) {
        m_step = m_server.isWebSocket() ? Step::Upgrade : Step::Open;
        if (m_server.isWebSocket()) {
            send(u"GET %1 HTTP/1.1\r\nHost: %2\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
                 "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: bXVzdGVyLWJlbmNoLWtleQ==\r\n\r\n"_s
                     .arg(m_server.path.isEmpty() ? u"/"_s : m_server.path, m_server.hostAndPort())
                     .toUtf8());
        }
    }
    if (m_step == Step::Upgrade) {
        const std::size_t end = m_response.append(plain.data(), plain.size()).find("\r\n\r\n");
        if (end == std::string::npos)
            return {};
        if (!m_response.starts_with("HTTP/1.1 101")) {
            const QString answer = inQuotes(QString::fromStdString(m_response.substr(end + 4)).trimmed());
            m_failure = u"%1 did not accept a WebSocket: %2."_s.arg(m_server.url(), answer).toStdString();
            return {};
        }
        m_step = Step::Open;
        m_layers.webSocket = std::make_unique<WebSocketLayer>(WebSocketLayer::Role::Client);
        plain = m_layers.unframe(plain.last(std::exchange(m_response, {}).size() - end - 4), output);
    }
    if (m_step == Step::Open)
        send(std::exchange(m_waiting, {}));
    return plain;
}

} // namespace muster::bench
