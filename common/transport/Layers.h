#pragma once

#include "transport/TlsLayer.h"
#include "transport/WebSocketLayer.h"

namespace muster {

/// What lies between a socket and the packets: nothing, TLS, WebSocket, or WebSocket over TLS. Each call
/// appends to `output` what the socket must be given.
struct Layers {
    /// Returns the content of `input`, in place or in TlsLayer's buffer.
    std::span<char> open(std::span<char> input, std::string &output);

    /// The same for what has come through TLS already.
    std::span<char> unframe(std::span<char> plain, std::string &output);

    void seal(std::span<const ByteView> pieces, std::string &output) const;

    /// Tells the peer that nothing follows, as each layer does.
    void close(std::string &output, WebSocketLayer::CloseCode code = WebSocketLayer::CloseCode::Normal,
               std::string_view reason = {});

    bool empty() const { return !tls && !webSocket; }
    bool hasEnded() const { return (tls && tls->hasEnded()) || (webSocket && webSocket->hasEnded()); }

    std::unique_ptr<TlsLayer> tls;
    std::unique_ptr<WebSocketLayer> webSocket;
};

} // namespace muster
