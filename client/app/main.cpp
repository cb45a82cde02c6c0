#include "Terminal.h"
#include "cli/CommandLine.h"
#include "util/Endpoint.h"
#include "util/Text.h"
#include "wire/ConnectionPackets.h"

#ifdef MUSTER_HAS_WINDOW
#include "ClientWindow.h"
#include "cli/Process.h"
#include "cli/SignalWatcher.h"

#include <QApplication>
#endif

#include <QCoreApplication>

using namespace muster;
using namespace Qt::StringLiterals;

int main(int argc, char **argv)
{
    cli::CommandLine commandLine(u"muster-client"_s,
                                 u"Joins a Muster server, in a window or in the terminal."_s);
    commandLine.addPositionalArgument(u"server"_s, u"A URL or HOST:PORT; 127.0.0.1:7777 at first."_s,
                                      u"[server]"_s);
    commandLine.addOption({u"name"_s, u"The name that others see."_s, u"name"_s});
    commandLine.addOption({u"headless"_s, u"Print events and read commands from standard input."_s});
    commandLine.parseOrExit(argc, argv, 1);

    const QString address = commandLine.positionalArguments().value(0, Endpoint().hostAndPort());
    const QString name = commandLine.value(u"name"_s);
    if (const Result<Endpoint> server = Endpoint::parse(address); !server)
        cli::CommandLine::exitWithUsageError(server.problem());
    if (!isCleanText(name, wire::MaxNameBytes))
        cli::CommandLine::exitWithUsageError(u"--name: it may have 64 bytes and no control characters"_s);

#ifdef MUSTER_HAS_WINDOW
    if (!commandLine.isSet(u"headless"_s) && cli::hasDisplay()) {
        const QApplication application(argc, argv);
        const cli::SignalWatcher signalWatcher;
        QObject::connect(&signalWatcher, &cli::SignalWatcher::stopRequested,
                         [] { QCoreApplication::exit(); });
        ClientWindow window;
        window.start(commandLine.positionalArguments().isEmpty() ? std::nullopt : std::optional(address),
                     commandLine.isSet(u"name"_s) ? std::optional(name) : std::nullopt);
        window.show();
        return QApplication::exec();
    }
#endif
    const QCoreApplication application(argc, argv);
    return terminal::run(address, name);
}
