#include "Program.h"

#include "Log.h"
#include "Options.h"
#include "Service.h"
#include "cli/CommandLine.h"
#include "cli/Process.h"
#include "cli/SignalWatcher.h"
#include "wire/ReplayLog.h"

#include <QCoreApplication>

#include <utility>

namespace muster {
namespace {

void printAddresses(Service &service)
{
    const auto print = [operatorLines = service.operatorLines()](const QStringList &urls) mutable {
        for (const QString &url : urls)
            Log::printLine(QStringLiteral("listening on ") + url);
        for (const QString &line : std::exchange(operatorLines, {}))
            Log::printLine(line);
    };
    QObject::connect(&service.server(), &ServerThread::listening, &service, print);
}

void exitWhenDone(Service &service, const cli::SignalWatcher &signalWatcher)
{
    const auto finish = [] { QCoreApplication::exit(); };
    QObject::connect(&signalWatcher, &cli::SignalWatcher::stopRequested, &service, finish);
    QObject::connect(&service.server(), &ServerThread::drained, &service, finish);
    QObject::connect(&service.server(), &ServerThread::failed, &service, [](const QString &problem) {
        qCCritical(lcServer).noquote() << problem;
        QCoreApplication::exit(cli::ExitFailure);
    });
}

} // namespace

int runProgram(const Program &program, int argc, char **argv)
{
    cli::tolerateClosedStreams();
    Options options = readOptions(program.name, argc, argv);
    options.server.modes = program.modes;
    const Log log;
    const bool hasWindow = program.runWindow && !options.headless && cli::hasDisplay();
    const std::unique_ptr<QCoreApplication> application =
        hasWindow ? program.makeWindowApplication(argc, argv)
                  : std::make_unique<QCoreApplication>(argc, argv);

    cli::SignalWatcher signalWatcher;
    signalWatcher.watchHangUp();
    signalWatcher.setStopDeadline(10s);
    cli::raiseDescriptorLimit();
    cli::mapLargeAllocations(wire::ReplayLog::BlockSize);
    const Result<std::unique_ptr<Service>> opened = Service::open(options);
    if (!opened) {
        Log::printProblem(opened.problem());
        return cli::ExitFailure;
    }
    Service &service = **opened;
    QObject::connect(&signalWatcher, &cli::SignalWatcher::reloadRequested, &service, &Service::reload);
    exitWhenDone(service, signalWatcher);
    printAddresses(service);

    const Result<QStringList> started = service.server().start();
    if (!started)
        Log::printProblem(started.problem());
    // With a window, a server that could not start stays to show why, and can be started from there.
    if (hasWindow)
        return program.runWindow(service.server());
    return started ? QCoreApplication::exec() : cli::ExitFailure;
}

} // namespace muster
