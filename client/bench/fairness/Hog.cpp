#include "fairness/Hog.h"

#include "util/Text.h"
#include "wire/ConnectionPackets.h"
#include "wire/ListPackets.h"
#include "wire/RoomEvents.h"

namespace muster::bench {
namespace {

using namespace Qt::StringLiterals;

constexpr quint64 LastStamp = 1;

} // namespace

Hog::Hog(Loop &loop, int index, bool plain) : m_stream(loop.dial(index, *this)), m_isPlain(plain)
{
    send(plain ? QByteArray() : wire::encode(wire::Hello{}));
}

Hog::~Hog()
{
    if (m_stream && m_unsent.isEmpty())
        m_stream->write(wire::encode(wire::Goodbye{}));
}

void Hog::send(const QByteArray &packets)
{
    m_isBusy = m_stream != nullptr;
    m_unsent += packets + wire::encode(wire::Ping{LastStamp});
    flush();
}

void Hog::flush()
{
    if (m_stream && !m_unsent.isEmpty())
        m_unsent.remove(0, m_stream->write(m_unsent));
}

void Hog::read()
{
    if (!m_stream)
        return;
    const std::optional<QByteArrayView> bytes = m_stream->read();
    if (!bytes && acknowledges)
        throw Failure{m_stream->problem()};
    if (!bytes) {
        m_isBusy = false;
        return m_stream.reset();
    }

    const quint64 before = m_received;
    m_reader.feed(*bytes);
    for (wire::Frame frame; m_reader.next(frame) == wire::PacketReader::Result::PacketReady;) {
        m_received += wire::isCounted(frame.type) && frame.type != wire::RoomList::type;
        if (frame.type <= wire::RoomCreated::type)
            handle(frame);
    }
    if (acknowledges && !m_isPlain && m_received > before)
        m_unsent += wire::encode(wire::Ack{m_received});
    flush();
}

void Hog::handle(const wire::Frame &frame)
{
    using namespace wire;
    dispatch<std::variant<Welcome, RoomCreated, Ping, Pong, Goodbye>>(
        frame, [this]<typename T>(const T &packet) {
            if constexpr (std::is_same_v<T, Welcome>)
                m_id = packet.sessionId;
            else if constexpr (std::is_same_v<T, RoomCreated>)
                m_room = packet.room;
            else if constexpr (std::is_same_v<T, Ping>)
                m_unsent += encode(Pong{packet.stamp});
            else if constexpr (std::is_same_v<T, Pong>)
                m_isBusy = m_isBusy && packet.stamp != LastStamp;
            else if (acknowledges || packet.reason != CloseReason::SlowReader)
                throw Failure{
                    u"The server sent a session away (%1, %2). This workload needs the default limits."_s.arg(
                        nameOf(packet.reason), inQuotes(packet.text))};
        });
}

} // namespace muster::bench
