#pragma once

#include "protocol/Transport.h"
#include "util/Time.h"
#include "wire/Codec.h"
#include "wire/PacketReader.h"

namespace muster::sdk {

/// One connection to the server: packets in and out, and when it was last heard.
class Link
{
public:
    Link(std::unique_ptr<Transport> transport, Instant now);

    /// Takes what the transport has received.
    void listen(Instant now);

    /// On PacketReady, `frame` is valid until the next call.
    wire::PacketReader::Result next(wire::Frame &frame);

    /// Packets gather until flush(), so that a turn makes one write.
    void send(const wire::Record auto &packet) { m_output += wire::encode(packet); }
    void sendEncoded(QByteArrayView packet) { m_output += packet; }
    void flush();
    void close();

    /// Why nothing will follow the packets that listen() has taken.
    const std::optional<QString> &failure() const { return m_failure; }
    Instant openedAt() const { return m_openedAt; }
    Instant lastHeard() const { return m_lastHeard; }

private:
    std::unique_ptr<Transport> m_transport;
    wire::PacketReader m_reader;
    QByteArray m_fed; ///< Borrowed by the reader.
    QByteArray m_input;
    QByteArray m_output;
    std::optional<QString> m_failure;
    Instant m_openedAt;
    Instant m_lastHeard;
};

} // namespace muster::sdk
