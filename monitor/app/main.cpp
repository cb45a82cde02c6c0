#include "MonitorWindow.h"
#include "RemoteAdmin.h"
#include "TargetOptions.h"
#include "platform/Process.h"
#include "platform/SignalWatcher.h"

#include <QApplication>

using namespace muster;
using namespace Qt::StringLiterals;

int main(int argc, char **argv)
{
    platform::CommandLine commandLine(u"muster-monitor"_s,
                                      u"Opens the monitor window on a running Muster server."_s);
    commandLine.addPositionalArgument(u"url"_s, u"The same as --url."_s, u"[url]"_s);
    remote::addTargetOptions(commandLine);
    commandLine.parseOrExit(argc, argv, 1);
    const remote::Target target =
        remote::targetOrExit(commandLine, commandLine.positionalArguments().value(0));
    if (!platform::hasDisplay()) {
        platform::printProblem(u"There is no display to open a window on. In a terminal, use muster-ctl."_s);
        return platform::ExitFailure;
    }

    QApplication::setDesktopFileName(QApplication::applicationName());
    const QApplication application(argc, argv);
    const platform::SignalWatcher signalWatcher;
    QObject::connect(&signalWatcher, &platform::SignalWatcher::stopRequested,
                     [] { QCoreApplication::exit(); });

    remote::RemoteAdmin admin(target);
    monitor::MonitorWindow window(admin);
    window.setWindowTitle(u"%1 – %2"_s.arg(target.name(), window.windowTitle()));
    window.show();
    return QApplication::exec();
}
