#pragma once

#include "wire/ReplayLog.h"

#include <QByteArray>
#include <QList>

namespace muster {

class Link;

/// The packets that wait for a link and are not in the session's replay log, each with its place among those
/// that are. The log is written from where it lies. It holds no memory while empty.
class WriteBuffer
{
public:
    /// The packet follows the log's bytes up to the offset `after`.
    void append(ByteView packet, qint64 after);

    /// Like append(), without a copy: one encoded list serves all its watchers.
    void share(const QByteArray &packets, qint64 after);

    /// Drops what would follow the log's bytes beyond `offset`.
    void dropAfter(qint64 offset);

    struct Written {
        qsizetype bytes = 0;
        bool linkIsFull = false;
    };

    /// Offers `link` up to `limit` bytes in one write, and marks what it took of `log` as sent.
    Written writeTo(Link &link, wire::ReplayLog &log, qsizetype limit);

    bool isEmpty() const { return m_chunks.isEmpty(); }

    /// The memory that is not shared.
    qsizetype ownBytes() const { return m_ownBytes; }

private:
    struct Chunk {
        qsizetype ownBytes() const;

        QByteArray bytes;
        qint64 after = 0;
        bool isShared = false;
    };

    void consume(wire::ReplayLog &log, qsizetype bytes);

    QList<Chunk> m_chunks;
    qsizetype m_written = 0; ///< Of the first chunk.
    qsizetype m_ownBytes = 0;
};

} // namespace muster
