#pragma once

#include <muster/RoomLogic.h>

#include <QCommandLineParser>

class QCoreApplication;

namespace muster {

class ServerThread;

/// What sets one server program apart from another.
struct Program {
    QString name;
    QList<QCommandLineOption> options{}; ///< Beside the server's.
    std::function<RoomModes(const QCommandLineParser &)> makeModes{};

    /// Both or neither: they make the application for a window, and run that window until it is closed.
    std::unique_ptr<QCoreApplication> (*makeWindowApplication)(int &argc, char **argv) = nullptr;
    int (*runWindow)(ServerThread &server) = nullptr;
};

/// A server as a whole process: its command line, log, signals and exit code.
int runProgram(const Program &program, int argc, char **argv);

} // namespace muster
