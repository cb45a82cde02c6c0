#pragma once

#include "Transport.h"
#include "text/Endpoint.h"
#include "transport/Layers.h"

namespace muster::bench {

/// The client's side of TLS, WebSocket or both, over a TCP stream whose buffer it may change.
class LayeredStream final : public sdk::Transport
{
public:
    LayeredStream(std::unique_ptr<Transport> tcp, const Endpoint &server,
                  const std::optional<TlsContext> &tls);

    void write(ByteView bytes) override;
    ByteView read() override;
    std::optional<std::string> failure() const override { return m_failure ? m_failure : m_tcp->failure(); }

private:
    enum class Step { Tls, Upgrade, Open };

    std::span<char> advance(std::span<char> plain, std::string &output);

    std::unique_ptr<Transport> m_tcp;
    const Endpoint &m_server;
    Layers m_layers;
    Step m_step = Step::Tls;
    std::string m_waiting;  ///< Until the handshakes are over.
    std::string m_response; ///< To the upgrade.
    std::optional<std::string> m_failure;
};

} // namespace muster::bench
