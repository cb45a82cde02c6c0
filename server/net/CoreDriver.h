#pragma once

#include "Core.h"
#include "LoopTimer.h"

#include <QBasicTimer>
#include <QObject>

namespace muster {

class DrivenLink;

/// Runs a Core on this thread's event loop and the real clock. A turn ends once the loop has handled the
/// sockets that were ready together; one timer stands for all the core's deadlines.
class CoreDriver : public QObject
{
    Q_OBJECT

public:
    CoreDriver(const Limits &limits, EventSink report, TicketCheck checkTicket = {});

    void open(std::unique_ptr<DrivenLink> link, const RemoteKey &remote);

    /// The core, for a change. The turn is ended afterwards.
    Core &change()
    {
        scheduleEndOfTurn();
        return m_core;
    }
    Operator operate() { return change().operate(Clock::now()); }
    const CoreParts &parts() const { return m_core.parts(); }
    admin::LoopTime loopTime() const { return m_loopTimer.summary(Clock::now()); }

    /// One buffer serves every link, because the core keeps only what it could not use yet. It is
    /// shorter once the turn has read much.
    std::span<char> readBuffer()
    {
        return std::span(m_readBuffer)
            .first(parts().state.totals.bytesIn - m_bytesInBeforeTurn < 1 << 20 ? m_readBuffer.size()
                                                                                : 8 << 10);
    }

signals:
    /// At the end of a turn that leaves no connection.
    void emptied();

protected:
    void customEvent(QEvent *event) override;
    void timerEvent(QTimerEvent *event) override;

private:
    void scheduleEndOfTurn();
    void endTurn();

    std::vector<char> m_readBuffer = std::vector<char>(64 * 1024);
    Core m_core;
    QBasicTimer m_timer;
    Instant m_timerDueAt = Never;
    bool m_turnIsOpen = false;
    Instant m_turnStartedAt;
    qint64 m_bytesInBeforeTurn = 0;
    LoopTimer m_loopTimer;
};

/// A link that feeds a CoreDriver.
class DrivenLink : public Link
{
protected:
    std::span<char> readBuffer() { return m_driver->readBuffer(); }
    void received(ByteView bytes) { m_driver->change().receive(*m_connection, bytes, Clock::now()); }
    void drained() { m_driver->change().drained(*m_connection); }
    void lost() { m_driver->change().lost(*m_connection, Clock::now()); }

private:
    friend class CoreDriver;
    CoreDriver *m_driver = nullptr;
    ClientConnection *m_connection = nullptr;
};

} // namespace muster
