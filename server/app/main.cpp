#include "LocalAdmin.h"
#include "Log.h"
#include "Options.h"
#include "Service.h"
#include "TicketFiles.h"
#include "cli/CommandLine.h"
#include "cli/Process.h"
#include "cli/SignalWatcher.h"

#ifdef MUSTER_HAS_MONITOR
#include "MonitorWindow.h"

#include <QApplication>
#endif

#include <QCoreApplication>

using namespace muster;

namespace {

void claimDescriptors(Options &options)
{
    const Limits &limits = options.server.limits;
    const qint64 wanted = limits.maxSessions;
    const qint64 descriptors = cli::raiseDescriptorLimit();
    fitToDescriptors(options, descriptors);
    if (limits.maxSessions < wanted) {
        qCWarning(lcServer,
                  "max-sessions is lowered from %lld to %lld: the limit on open files is %lld (ulimit -Hn)",
                  wanted, limits.maxSessions, descriptors);
    }
}

std::unique_ptr<QCoreApplication> makeApplication(Options &options, int &argc, char **argv)
{
#ifdef MUSTER_HAS_MONITOR
    if (!options.headless && cli::hasDisplay())
        return std::make_unique<QApplication>(argc, argv);
#endif
    options.headless = true;
    return std::make_unique<QCoreApplication>(argc, argv);
}

int failToStart(const QString &problem)
{
    cli::printProblem(problem);
    return cli::ExitFailure;
}

/// With a window, a server that could not start stays to show why, and can be started from there.
int serve(Server &server, [[maybe_unused]] bool headless)
{
    const Result<QStringList> started = server.start();
    if (!started)
        cli::printProblem(started.problem());
#ifdef MUSTER_HAS_MONITOR
    if (!headless) {
        LocalAdmin admin(server);
        monitor::MonitorWindow window(admin);
        window.show();
        return QCoreApplication::exec();
    }
#endif
    return started ? QCoreApplication::exec() : cli::ExitFailure;
}

int run(const Options &options)
{
    const auto finish = [] { QCoreApplication::exit(); };
    cli::SignalWatcher signalWatcher;
    signalWatcher.watchHangUp();
    Service service(options);
    QObject::connect(&signalWatcher, &cli::SignalWatcher::stopRequested, &service, finish);
    QObject::connect(&signalWatcher, &cli::SignalWatcher::reloadRequested, &service, &Service::reload);
    QObject::connect(&service.server(), &Server::drained, &service, finish);
    QObject::connect(&service.server(), &Server::failed, &service, [](const QString &problem) {
        qCCritical(lcServer).noquote() << problem;
        QCoreApplication::exit(cli::ExitFailure);
    });
    if (const std::optional<Failure> failure = service.openOperatorPorts())
        return failToStart(failure->text);
    return serve(service.server(), options.headless);
}

} // namespace

int main(int argc, char **argv)
{
    cli::tolerateClosedStreams();
    Options options = readOptions(argc, argv);
    const Log log(options.quiet);
    const std::unique_ptr<QCoreApplication> application = makeApplication(options, argc, argv);

    const Result<TicketCheck> checkTicket = loadTicketCheck(options);
    if (!checkTicket)
        return failToStart(checkTicket.problem());
    options.server.checkTicket = *checkTicket;
    claimDescriptors(options);
    return run(options);
}
