#include "CoreDriver.h"

#include <QCoreApplication>
#include <QRandomGenerator>

namespace muster {

CoreDriver::CoreDriver(const Limits &limits, EventSink report, TicketCheck checkTicket)
    : m_core(limits, {[] { return QRandomGenerator::system()->generate64(); }, std::move(report),
                      std::move(checkTicket)})
{
}

void CoreDriver::open(std::unique_ptr<DrivenLink> link, const RemoteKey &remote)
{
    DrivenLink &opened = *link;
    opened.m_driver = this;
    opened.m_connection = &change().open(std::move(link), remote, Clock::now());
}

void CoreDriver::scheduleEndOfTurn()
{
    if (std::exchange(m_turnIsOpen, true))
        return;
    m_turnStartedAt = Clock::now();
    QCoreApplication::postEvent(this, new QEvent(QEvent::User));
}

void CoreDriver::customEvent(QEvent * /*event*/)
{
    m_turnIsOpen = false;
    endTurn();
}

void CoreDriver::timerEvent(QTimerEvent * /*event*/)
{
    m_timer.stop();
    m_timerDueAt = Never;
    scheduleEndOfTurn();
}

void CoreDriver::endTurn()
{
    const Instant now = Clock::now();
    m_core.endTurn(now);
    m_bytesInBeforeTurn = parts().state.totals.bytesIn;
    m_loopTimer.add(m_turnStartedAt, Clock::now());

    // A timer that fires too early only costs an empty turn, so it is never put off.
    if (const Instant next = m_core.nextDeadline(); next < m_timerDueAt) {
        m_timerDueAt = next;
        const auto wait =
            std::chrono::ceil<std::chrono::milliseconds>(std::clamp<Duration>(next - now, 0s, 1h));
        m_timer.start(int(wait.count()), Qt::PreciseTimer, this);
    }
    if (parts().connections.count() == 0)
        emit emptied();
}

} // namespace muster
