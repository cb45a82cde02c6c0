#include "ServerLink.h"

namespace muster::sdk {

ServerLink::ServerLink(std::unique_ptr<Transport> transport, Instant now)
    : m_transport(std::move(transport)), m_openedAt(now), m_lastHeard(now)
{
}

void ServerLink::listen(Instant now)
{
    m_reader.keep();
    if (const ByteView bytes = m_transport->read(); !bytes.empty()) {
        m_reader.feed(bytes);
        m_lastHeard = now;
    }
    m_failure = m_transport->failure();
}

void ServerLink::flush()
{
    if (!m_output.empty())
        m_transport->write(m_output);
    m_output.clear();
}

void ServerLink::close(Dialer &dialer)
{
    flush();
    dialer.close(std::move(m_transport));
}

} // namespace muster::sdk
