#include "players/Player.h"

namespace muster::bench {

void Player::leave()
{
    cutLink();
    m_stage.audience.onAnswered();
}

void Player::cutLink()
{
    m_stream.reset();
    m_unsent.clear();
    m_blocked = false;
}

void Player::linkEnded(const QString &problem)
{
    throw Failure{problem};
}

void Player::openLink(QByteArrayView greeting)
{
    m_stream = m_stage.dialer.dial();
    m_stage.loop.watch(m_stream->descriptor(), *this);
    m_unsent.append(greeting);
    flush();
}

void Player::write(QByteArrayView bytes)
{
    if (m_unsent.isEmpty())
        m_stage.loop.flushBeforeWaiting(*this);
    m_unsent.append(bytes);
}

void Player::flush()
{
    if (!m_stream || m_unsent.isEmpty())
        return;
    m_unsent.remove(0, m_stream->write(m_unsent));
    if (const bool blocked = !m_unsent.isEmpty(); std::exchange(m_blocked, blocked) != blocked)
        m_stage.loop.flushWhenWritable(m_stream->descriptor(), *this, blocked);
}

void Player::readInto(std::span<char> buffer)
{
    if (!m_stream)
        return;
    const std::optional<QByteArrayView> bytes = m_stream->read(buffer);
    if (!bytes)
        return linkEnded(m_stream->problem());
    m_stage.bytesReceived += bytes->size();
    receive(*bytes, Clock::now());
}

} // namespace muster::bench
