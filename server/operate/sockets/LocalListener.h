#pragma once

#include "AdminPool.h"

#include <QLocalServer>
#include <QTimer>

namespace muster {

/// Accepts admin clients of this machine, and keeps its socket open through a shortage of descriptors.
class LocalListener
{
public:
    LocalListener(ServerThread &server, const AdminSettings &settings);

    /// Opens the socket for this first game port, in place of any other.
    void open(quint16 port);

private:
    void reopenIfClosed();
    void accept();
    void warn(const QString &problem);

    AdminPool m_pool;
    QLocalServer m_listener;
    quint16 m_port = 0;
    bool m_wasOpened = false;
    QTimer m_check;
    Instant m_quietUntil;
};

} // namespace muster
