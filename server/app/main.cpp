#include "Program.h"

#ifdef MUSTER_HAS_MONITOR
#include "LocalAdmin.h"
#include "MonitorWindow.h"

#include <QApplication>
#endif

using namespace muster;

int main(int argc, char **argv)
{
    Program program{.name = QStringLiteral("muster-server")};
#ifdef MUSTER_HAS_MONITOR
    program.makeWindowApplication = [](int &count, char **arguments) -> std::unique_ptr<QCoreApplication> {
        QApplication::setDesktopFileName(QApplication::applicationName());
        return std::make_unique<QApplication>(count, arguments);
    };
    program.runWindow = [](ServerThread &server) {
        LocalAdmin admin(server);
        monitor::MonitorWindow window(admin);
        window.show();
        return QApplication::exec();
    };
#endif
    return runProgram(program, argc, argv);
}
