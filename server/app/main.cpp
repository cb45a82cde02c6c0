#include "LocalAdmin.h"
#include "Options.h"
#include "Server.h"
#include "cli/CommandLine.h"
#include "cli/Process.h"
#include "cli/SignalWatcher.h"

#ifdef MUSTER_HAS_MONITOR
#include "MonitorWindow.h"

#include <QApplication>
#endif

#include <QCoreApplication>
#include <QLoggingCategory>

using namespace muster;

namespace {

Q_LOGGING_CATEGORY(lcServer, "muster.server", QtInfoMsg)

void setUpLogging(bool quiet)
{
    qSetMessagePattern(
        "%{time yyyy-MM-ddTHH:mm:ss.zzz} %{type} %{if-category}%{category}: %{endif}%{message}");
    if (quiet)
        QLoggingCategory::setFilterRules("muster.session.info=false");
}

void claimDescriptors(Limits &limits)
{
    const qint64 wanted = limits.maxSessions;
    const qint64 descriptors = cli::raiseDescriptorLimit();
    fitToDescriptors(limits, descriptors);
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

} // namespace

int main(int argc, char **argv)
{
    Options options = readOptions(argc, argv);
    setUpLogging(options.quiet);
    claimDescriptors(options.server.limits);
    const std::unique_ptr<QCoreApplication> application = makeApplication(options, argc, argv);

    const cli::SignalWatcher signalWatcher;
    QObject::connect(&signalWatcher, &cli::SignalWatcher::stopRequested, [] { QCoreApplication::exit(); });

    Server server(options.server);
    QObject::connect(&server, &Server::listening, [](const QStringList &urls) {
        for (const QString &url : urls)
            cli::printLine("listening on " + url);
    });
    const Result<QStringList> started = server.start();
    if (!started)
        cli::printProblem(started.problem());

#ifdef MUSTER_HAS_MONITOR
    if (!options.headless) {
        LocalAdmin admin(server);
        monitor::MonitorWindow window(admin);
        window.show();
        return QCoreApplication::exec();
    }
#endif
    return started ? QCoreApplication::exec() : cli::ExitFailure;
}
