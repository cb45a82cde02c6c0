#include "LocalListener.h"

#include "Channel.h"
#include "LocalSocket.h"

#include <QLocalSocket>

namespace muster {

using namespace Qt::StringLiterals;

LocalListener::LocalListener(ServerThread &server, const AdminSettings &settings)
    : m_pool(server, settings.timeouts)
{
    QObject::connect(&m_listener, &QLocalServer::newConnection, &m_listener, [this] { accept(); });
    QObject::connect(&m_check, &QTimer::timeout, &m_check, [this] { reopenIfClosed(); });
}

void LocalListener::open(quint16 port)
{
    m_port = port;
    m_listener.close();
    const std::optional<Failure> failure = remote::listenLocally(m_listener, port);
    m_wasOpened = !failure;
    if (failure)
        warn(failure->text);
    m_check.start(1s);
}

/// QLocalServer closes its socket when it cannot accept, and has no signal for that.
void LocalListener::reopenIfClosed()
{
    if (m_listener.isListening())
        return;
    if (m_wasOpened)
        warn(u"a connection could not be accepted, as when descriptors are short"_s);
    open(m_port);
}

void LocalListener::accept()
{
    while (std::unique_ptr<QLocalSocket> socket{m_listener.nextPendingConnection()}) {
        const bool allowed = remote::mayAttach(*socket);
        auto channel = std::make_unique<remote::Channel>(std::move(socket));
        if (allowed)
            m_pool.add(std::move(channel), u"this machine"_s);
        else
            m_pool.turnAway(std::move(channel), u"this machine"_s, u"it belongs to another user"_s);
    }
}

void LocalListener::warn(const QString &problem)
{
    if (const Instant now = Clock::now(); now >= m_quietUntil) {
        m_quietUntil = now + 1min;
        qCWarning(lcAdmin, "the local admin socket is closed until it can be opened again: %s",
                  qPrintable(problem));
    }
}

} // namespace muster
