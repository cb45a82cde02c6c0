#pragma once

#include "wire/Fields.h"

namespace muster::wire {

/// Cuts a byte stream into packets, in time linear in the bytes fed. It holds memory only for what has
/// not been taken.
class PacketReader
{
public:
    enum class Result { NeedMoreData, PacketReady, InvalidPacket };

    explicit PacketReader(Size maxPacketSize = MaxPacketSize) : m_maxPacketSize(maxPacketSize) {}

    /// Borrows `bytes`: they must stay valid until next() stops answering PacketReady, or until keep().
    void feed(ByteView bytes);

    /// On PacketReady, `frame` is valid until the reader is next used. InvalidPacket is final.
    Result next(Frame &frame);

    /// Undoes the next() that gave `frame`.
    void putBack(const Frame &frame)
    {
        m_unread = {frame.bytes.data(), frame.bytes.size() + m_unread.size()};
    }

    /// Stops borrowing, for a caller that will read on later.
    void keep();

    /// Forgets what was fed and not yet cut, for a caller that stops reading early.
    void discard();

    ByteView unread() const { return m_unread; }
    Size bytesWaiting() const { return m_unread.size(); }

private:
    std::vector<char> m_held;
    ByteView m_unread; ///< The end of m_held or, while that is empty, of the borrowed bytes.
    Size m_maxPacketSize;
    bool m_invalid = false;
};

} // namespace muster::wire
