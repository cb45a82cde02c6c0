#pragma once

#include "ServerProcess.h"

#include <QDebug>

namespace muster::test {

/// Whether the server exits with `code` and says `words` instead of starting. If not, prints what it did.
inline bool refusesToStart(const QStringList &options, int code, const QString &words)
{
    ServerProcess server(options);
    if (server.port() != 0)
        return false;
    server.waitForFinished();
    const bool asExpected = server.exitCode() == code && server.log().contains(words);
    if (!asExpected)
        qWarning().noquote() << "Exit code" << server.exitCode() << "after" << server.log();
    return asExpected;
}

} // namespace muster::test
