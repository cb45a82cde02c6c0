#include "OperatorPorts.h"
#include "Options.h"
#include "Program.h"
#include "ServerThread.h"

#include <muster/Server.h>

#include <QCoreApplication>
#include <QFileInfo>
#include <QPointer>

namespace muster {

using namespace Qt::StringLiterals;

/// From a start until its last connection has closed.
struct Server::Run : QObject {
    explicit Run(const Options &options) : server(options.server), ports(std::in_place, server, options.admin)
    {
    }

    ServerThread server;
    std::optional<OperatorPorts> ports;
};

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
    if (const std::optional<Failure> failure = prepare(*parsed))
        return refuse(failure->text);
    auto run = std::make_unique<Run>(*parsed);
    if (const std::optional<Failure> failure = run->ports->open())
        return refuse(failure->text);
    ServerThread &thread = run->server;
    const Result<QStringList> urls = thread.start();
    if (!urls)
        return refuse(urls.problem());

    m_run = std::move(run);
    m_urls = *urls;
    m_error.clear();
    // Queued, because stopping destroys the sender. By then this run may already be over.
    const auto finish = [this, run = QPointer(m_run.get())](const QString &problem = {}) {
        if (run && run == m_run.get()) {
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
    Run *stopping = m_run.release();
    stopping->setParent(this);
    connect(&stopping->server, &ServerThread::finished, stopping, &QObject::deleteLater);
    stopping->ports.reset();
    stopping->server.finish();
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
    return runServer(argc, argv, {},
                     [&modes](const QCommandLineParser & /*options*/) { return std::move(modes); });
}

int runServer(int argc, char **argv, const QList<QCommandLineOption> &options,
              const std::function<RoomModes(const QCommandLineParser &)> &makeModes)
{
    const QString name = QFileInfo(QFile::decodeName(argv[0])).completeBaseName();
    return runProgram({name, options, makeModes}, argc, argv);
}

} // namespace muster
