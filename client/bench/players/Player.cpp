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
}

void Player::linkEnded(const QString &problem)
{
    throw Failure{problem};
}

void Player::openLink(QByteArrayView greeting)
{
    m_stream = m_stage.loop.dial(m_index, *this);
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
    if (m_stream && !m_unsent.isEmpty())
        m_unsent.remove(0, m_stream->write(m_unsent));
}

void Player::read()
{
    if (!m_stream)
        return;
    const std::optional<QByteArrayView> bytes = m_stream->read();
    if (!bytes)
        return linkEnded(m_stream->problem());
    m_stage.bytesReceived += bytes->size();
    receive(*bytes, Clock::now());
}

} // namespace muster::bench
