#pragma once

#include "wire/Fields.h"

#include <QByteArray>

namespace muster::wire {

/// Cuts a byte stream into packets, in time linear in the bytes fed. It holds memory only for a packet
/// that has partly arrived.
class PacketReader
{
public:
    enum class Result { NeedMoreData, PacketReady, InvalidPacket };

    explicit PacketReader(qsizetype maxPacketSize = MaxPacketSize) : m_maxPacketSize(maxPacketSize) {}

    /// Borrows `bytes`: they must stay valid until next() stops answering PacketReady.
    void feed(QByteArrayView bytes);

    /// On PacketReady, `frame` is valid until the reader is next used. InvalidPacket is final.
    Result next(Frame &frame);

    /// Forgets what was fed and not yet cut, for a caller that stops reading early.
    void discard();

    qsizetype bytesWaiting() const { return m_unread.size(); }

private:
    void keepUnread();

    QByteArray m_held;
    QByteArrayView m_unread; ///< The end of m_held or, while that is empty, of the borrowed bytes.
    qsizetype m_maxPacketSize;
    bool m_invalid = false;
};

} // namespace muster::wire
