#include "protocol/Link.h"

namespace muster::sdk {

Link::Link(std::unique_ptr<Transport> transport, Instant now)
    : m_transport(std::move(transport)), m_openedAt(now), m_lastHeard(now)
{
}

void Link::listen(Instant now)
{
    if (const QByteArray bytes = m_transport->read(); !bytes.isEmpty()) {
        m_input += bytes;
        m_lastHeard = now;
    }
    m_failure = m_transport->failure();
}

wire::PacketReader::Result Link::next(wire::Frame &frame)
{
    const auto result = m_reader.next(frame);
    if (result != wire::PacketReader::Result::NeedMoreData)
        return result;
    m_fed = std::exchange(m_input, {});
    m_reader.feed(m_fed);
    return m_reader.next(frame);
}

void Link::flush()
{
    if (!m_output.isEmpty())
        m_transport->write(std::exchange(m_output, {}));
}

void Link::close()
{
    flush();
    m_transport->close();
}

} // namespace muster::sdk
