#include "ServerThread.h"

#include "Host.h"

namespace muster {

ServerThread::ServerThread(const ServerSettings &settings)
    : m_commander(*this, settings.bansFile), m_isNode(!settings.cluster.brokers.isEmpty())
{
    m_thread.setObjectName("muster-core");
    m_threadContext.moveToThread(&m_thread);
    startThread(m_thread, settings.ioPath());
    runAndWait([&] { m_host = new Host(settings); });
    connect(m_host, &Host::listening, this, &ServerThread::listening);
    connect(m_host, &Host::drained, this, &ServerThread::drained);
    connect(&m_host->clusterDriver(), &ClusterDriver::replaced, this, &ServerThread::failed);
    connect(&m_host->clusterDriver(), &ClusterDriver::bansHeard, this,
            [this](const BanChanges &changes) { m_commander.keepBans(changes); });
    connect(&m_thread, &QThread::finished, m_host, &QObject::deleteLater);
    connect(&m_thread, &QThread::finished, this, &ServerThread::finished);
}

ServerThread::~ServerThread()
{
    finish();
    m_thread.wait();
}

void ServerThread::finish()
{
    if (std::exchange(m_isFinishing, true))
        return;
    stop();
    // This job comes after the turn that writes the Goodbyes, and causes one more.
    runAndWait([this] {
        connect(&m_host->driver(), &CoreDriver::emptied, &m_thread, &QThread::quit, Qt::DirectConnection);
        m_host->stop();
    });
    if (m_isNode)
        m_thread.wait();
}

Result<QStringList> ServerThread::start(std::optional<quint16> port)
{
    const std::optional<Failure> badBans = m_commander.loadBans();
    withHost([&](Host &host) { badBans ? host.setProblem(badBans->text) : host.start(port); });
    const admin::Status started = status();
    if (!started.problem.isEmpty())
        return Failure{started.problem};
    return started.listeners;
}

void ServerThread::stop()
{
    withHost([](Host &host) { host.stop(); });
}

QList<Failure> ServerThread::reload()
{
    QList<Failure> failures;
    const auto keep = [&failures](const std::optional<Failure> &failure) {
        if (failure)
            failures.append(*failure);
    };
    withHost([&](Host &host) { keep(host.reload()); });
    keep(m_commander.loadBans());
    return failures;
}

admin::Status ServerThread::status()
{
    admin::Status status;
    withHost([&status](Host &host) { status = host.status(); });
    return status;
}

void ServerThread::withHost(const std::function<void(Host &)> &job)
{
    runAndWait([&] { job(*m_host); });
}

void ServerThread::runAndWait(const std::function<void()> &job)
{
    QMetaObject::invokeMethod(&m_threadContext, job, Qt::BlockingQueuedConnection);
}

} // namespace muster
