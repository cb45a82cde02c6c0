#include "net/QtPlatform.h"

#include "net/TcpTransport.h"

#include <QRandomGenerator>

namespace muster::sdk {

QtPlatform::QtPlatform(QObject *parent) : QObject(parent)
{
    m_timer.setSingleShot(true);
    m_timer.setTimerType(Qt::PreciseTimer);
    connect(&m_timer, &QTimer::timeout, this, [this] {
        m_wakeAt = Never;
        wake();
    });
}

QtPlatform::~QtPlatform()
{
    TcpTransport::finishClosing(*this);
}

std::unique_ptr<Transport> QtPlatform::dial(const Endpoint &server)
{
    // News goes through the timer, so that no handler runs, or deletes anything, inside a socket's signal.
    return std::make_unique<TcpTransport>(server, *this, [this] { wakeBy(Instant()); });
}

quint32 QtPlatform::randomSeed()
{
    return QRandomGenerator::global()->generate();
}

void QtPlatform::wakeBy(Instant deadline)
{
    if (deadline >= m_wakeAt)
        return;
    m_wakeAt = deadline;
    const Duration wait = std::clamp<Duration>(deadline - now(), 0s, 1h);
    m_timer.start(std::chrono::ceil<std::chrono::milliseconds>(wait));
}

} // namespace muster::sdk
