#pragma once

#include "text/LogCategories.h"

namespace muster {

/// While this exists, each of Qt's messages becomes one line on standard error, written by a thread of its
/// own. Logging never waits: lines that a stalled reader leaves no room for are dropped and counted.
class Log
{
public:
    Log();

    /// Waits a second at most for the last lines to be taken.
    ~Log();

    /// As their namesakes in `platform`, but without waiting for the reader.
    static void printLine(const QString &line);
    static void printProblem(const QString &problem);

    Q_DISABLE_COPY_MOVE(Log)
};

} // namespace muster
