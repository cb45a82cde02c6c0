#include "Server.h"

#include "Host.h"

#ifdef Q_OS_LINUX
#include "linux/EpollDispatcher.h"
#endif

namespace muster {

Server::Server(const ServerSettings &settings)
{
    m_thread.setObjectName("muster-core");
#ifdef Q_OS_LINUX
    if (!settings.portable)
        m_thread.setEventDispatcher(new EpollDispatcher);
#endif
    m_threadContext.moveToThread(&m_thread);
    m_thread.start();
    runAndWait([&] { m_host = new Host(settings); });
    connect(m_host, &Host::listening, this, &Server::listening);
    connect(&m_thread, &QThread::finished, m_host, &QObject::deleteLater);
}

Server::~Server()
{
    runAndWait([this] {
        connect(&m_host->driver(), &CoreDriver::emptied, &m_thread, &QThread::quit, Qt::DirectConnection);
        m_host->stop();
    });
    m_thread.wait();
}

Result<QStringList> Server::start()
{
    admin::Status status;
    runAndWait([&] {
        m_host->start();
        status = m_host->status();
    });
    if (!status.problem.isEmpty())
        return Failure{status.problem};
    return status.listeners;
}

void Server::runAndWait(const std::function<void()> &job)
{
    QMetaObject::invokeMethod(&m_threadContext, job, Qt::BlockingQueuedConnection);
}

} // namespace muster
