#pragma once

#include "net/Loop.h"
#include "wire/Codec.h"
#include "wire/Ids.h"
#include "wire/PacketReader.h"

namespace muster::bench {

/// A bare client that sends whatever it is given, as fast as the server takes it.
class BurstClient final : private Loop::Handler
{
public:
    /// A plain one never says Hello.
    BurstClient(Loop &loop, int index, bool plain = false);
    ~BurstClient() override;
    Q_DISABLE_COPY_MOVE(BurstClient)

    /// It is busy until the server has handled all of `packets`.
    void send(const std::string &packets);
    bool isBusy() const { return m_isBusy; }

    SessionId id() const { return m_id; }
    RoomId room() const { return m_room; } ///< The last that it created.

    /// Without Acks its backlog only grows, and the server may end it as a slow reader.
    bool acknowledges = true;

private:
    void read() override;
    void handle(const wire::Frame &frame);

    std::unique_ptr<Transport> m_stream;
    wire::PacketReader m_reader;
    SessionId m_id{};
    RoomId m_room{};
    quint64 m_received = 0;
    bool m_isPlain;
    bool m_isBusy = false;
};

} // namespace muster::bench
