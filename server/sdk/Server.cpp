#include "Options.h"
#include "Program.h"
#include "Service.h"

#include <muster/Server.h>

#include <QCoreApplication>
#include <QFileInfo>
#include <QPointer>

namespace muster {

using namespace Qt::StringLiterals;

Server::Server(QObject *parent) : QObject(parent) {}

Server::Server(RoomModes modes, QObject *parent) : QObject(parent), m_modes(std::move(modes)) {}

Server::~Server() = default;

bool Server::start(const QStringList &options)
{
    const auto refuse = [this](const QString &problem) {
        m_error = problem;
        return false;
    };
    if (!QCoreApplication::instance())
        return refuse(u"A server needs a QCoreApplication"_s);
    if (isRunning())
        return refuse(u"The server is already running"_s);
    Result<Options> parsed = parseOptions(options);
    if (!parsed)
        return refuse(parsed.problem());
    (*parsed).server.modes = m_modes;
    Result<std::unique_ptr<Service>> service = Service::open(*parsed);
    if (!service)
        return refuse(service.problem());
    ServerThread &thread = (*service)->server();
    const Result<QStringList> urls = thread.start();
    if (!urls)
        return refuse(urls.problem());

    m_service = std::move(*service);
    m_urls = *urls;
    m_error.clear();
    // Queued, because stopping destroys the sender. By then this run may already be over.
    const auto finish = [this, run = QPointer(m_service.get())](const QString &problem = {}) {
        if (run && run == m_service.get()) {
            m_error = problem;
            stop();
        }
    };
    connect(&thread, &ServerThread::failed, this, finish, Qt::QueuedConnection);
    connect(
        &thread, &ServerThread::drained, this, [finish] { finish(); }, Qt::QueuedConnection);
    emit runningChanged(true);
    return true;
}

void Server::stop()
{
    if (!isRunning())
        return;
    // Connections linger until their Goodbye is read, which a Client on this thread can only do later.
    Service *stopping = m_service.release();
    stopping->setParent(this);
    connect(&stopping->server(), &ServerThread::finished, stopping, &QObject::deleteLater);
    stopping->close();
    m_urls.clear();
    emit runningChanged(false);
}

QString Server::localUrl() const
{
    if (m_urls.isEmpty())
        return {};
    Endpoint listener = *Endpoint::parse(m_urls.first());
    if (listener.host == u"0.0.0.0")
        listener.host = u"127.0.0.1"_s;
    else if (listener.host == u"::")
        listener.host = u"::1"_s;
    return listener.url();
}

quint16 Server::port() const
{
    return m_urls.isEmpty() ? 0 : Endpoint::parse(m_urls.first())->port;
}

int runServer(int argc, char **argv, RoomModes modes)
{
    const QString name = QFileInfo(QFile::decodeName(argv[0])).completeBaseName();
    return runProgram({.name = name, .modes = std::move(modes)}, argc, argv);
}

} // namespace muster
