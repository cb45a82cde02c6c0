#include "players/Player.h"

#include "text/Text.h"

namespace muster::bench {

void BarePlayer::leave()
{
    vanish();
    stage().audience.onAnswered();
}

void BarePlayer::vanish()
{
    m_link.reset();
    m_unsent.clear();
}

void BarePlayer::openLink(ByteView greeting)
{
    m_link = stage().loop.dial(index(), *this);
    m_link->write(greeting);
}

void BarePlayer::write(ByteView bytes)
{
    if (m_unsent.empty())
        stage().loop.flushBeforeWaiting(*this);
    m_unsent.append(bytes);
}

void BarePlayer::flush()
{
    if (m_link && !m_unsent.empty())
        m_link->write(m_unsent);
    m_unsent.clear();
}

void BarePlayer::read()
{
    if (!m_link)
        return;
    const ByteView bytes = m_link->read();
    stage().bytesReceived += bytes.size();
    receive(bytes, Clock::now());
    if (const std::optional<std::string> failure = m_link->failure())
        throw Failure{toQString(*failure)};
}

} // namespace muster::bench
