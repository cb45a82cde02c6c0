#pragma once

#include "World.h"

#include <QByteArray>

namespace muster::simulation {

/// One direction of a TCP connection. What arrives is a prefix of what was written, cut and joined anywhere.
class Pipe : public std::enable_shared_from_this<Pipe>
{
public:
    struct Reader {
        std::function<void(const QByteArray &)> receive;
        std::function<void()> ended;
        const Instant *pauseEnd = nullptr; ///< It reads nothing before then.
    };

    explicit Pipe(World &world);

    Reader reader;                 ///< Empty while nobody reads.
    std::function<void()> drained; ///< For the writer: room() has grown.

    qsizetype room() const { return m_window - m_bytes.size(); }
    void write(QByteArrayView bytes);

    /// The reader sees the end after what was written.
    void end();

    /// Loses what is on its way from some byte on. If `silently`, the reader never learns of an end.
    void sever(bool silently);

    void stallUntil(Instant when) { m_stalledUntil = std::max(m_stalledUntil, when); }

    /// Calls `cut` just when this many more bytes have arrived, if the storm lasts.
    void setFuse(qsizetype bytes, std::function<void()> cut);

private:
    void schedule(Duration delay);
    void deliver();

    World &m_world;
    Duration m_latency;
    qsizetype m_window;
    QByteArray m_bytes;
    Instant m_stalledUntil;
    qsizetype m_fuse = 0;
    std::function<void()> m_cut;
    bool m_scheduled = false;
    bool m_closed = false; ///< It takes no more bytes.
    bool m_endPending = false;
};

/// Both directions. Each end holds a copy.
struct Cable {
    explicit Cable(World &world) : up(std::make_shared<Pipe>(world)), down(std::make_shared<Pipe>(world)) {}

    /// Cuts, half-opens or stalls it, for up to `longest`.
    void damage(World &world, Duration longest) const;

    /// Arranges a cut at some byte of the handshake or soon after.
    void mine(World &world) const;

    std::shared_ptr<Pipe> up; ///< To the server.
    std::shared_ptr<Pipe> down;
};

} // namespace muster::simulation
