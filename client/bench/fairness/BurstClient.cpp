#include "fairness/BurstClient.h"

#include "text/Text.h"
#include "wire/ConnectionPackets.h"
#include "wire/ListPackets.h"
#include "wire/RoomEvents.h"

namespace muster::bench {
namespace {

using namespace Qt::StringLiterals;

constexpr quint64 LastStamp = 1;

} // namespace

BurstClient::BurstClient(Loop &loop, int index, bool plain)
    : m_stream(loop.dial(index, *this)), m_isPlain(plain)
{
    send(plain ? "" : wire::encode(wire::Hello{}));
}

BurstClient::~BurstClient()
{
    if (m_stream)
        m_stream->write(wire::encode(wire::Goodbye{}));
}

void BurstClient::send(const std::string &packets)
{
    m_isBusy = m_stream != nullptr;
    if (m_stream)
        m_stream->write(packets + wire::encode(wire::Ping{LastStamp}));
}

void BurstClient::read()
{
    if (!m_stream)
        return;
    const quint64 before = m_received;
    m_reader.feed(m_stream->read());
    for (wire::Frame frame; m_reader.next(frame) == wire::PacketReader::Result::PacketReady;) {
        m_received += wire::isCounted(frame.type) && frame.type != wire::RoomList::type;
        if (frame.type <= wire::RoomCreated::type)
            handle(frame);
    }
    if (acknowledges && !m_isPlain && m_received > before)
        m_stream->write(wire::encode(wire::Ack{m_received}));

    if (const std::optional<std::string> failure = m_stream->failure()) {
        if (acknowledges)
            throw Failure{toQString(*failure)};
        m_isBusy = false;
        m_stream.reset();
    }
}

void BurstClient::handle(const wire::Frame &frame)
{
    using namespace wire;
    dispatch<std::variant<Welcome, RoomCreated, Ping, Pong, Goodbye>>(
        frame, [this]<typename T>(const T &packet) {
            if constexpr (std::is_same_v<T, Welcome>)
                m_id = packet.sessionId;
            else if constexpr (std::is_same_v<T, RoomCreated>)
                m_room = packet.room;
            else if constexpr (std::is_same_v<T, Ping>)
                m_stream->write(encode(Pong{packet.stamp}));
            else if constexpr (std::is_same_v<T, Pong>)
                m_isBusy = m_isBusy && packet.stamp != LastStamp;
            else if (acknowledges || packet.reason != CloseReason::SlowReader)
                throw Failure{
                    u"The server sent a session away (%1, %2). This workload needs the default limits."_s.arg(
                        nameOf(packet.reason), inQuotes(toQString(packet.text)))};
        });
}

} // namespace muster::bench
