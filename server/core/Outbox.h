#pragma once

#include <QByteArrayList>

namespace muster {

class Link;

/// Bytes that wait for a link, in order. It holds no memory while empty.
class Outbox
{
public:
    void append(QByteArrayView bytes);

    /// Like append(), without a copy: one encoded list serves all its watchers.
    void share(const QByteArray &bytes);

    struct Written {
        qsizetype bytes = 0;
        bool linkIsFull = false;
    };

    /// Offers what waits and then `tail` to `link` in one write, and keeps what was not taken.
    Written writeTo(Link &link, QByteArrayView tail);

    qsizetype size() const { return m_size; }

private:
    void drop(qsizetype bytes);

    QByteArrayList m_chunks;
    qsizetype m_offset = 0; ///< Into the first chunk.
    qsizetype m_size = 0;
};

} // namespace muster
