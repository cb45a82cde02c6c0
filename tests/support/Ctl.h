#pragma once

#include "Peer.h"
#include "ServerProcess.h"

#include <QJsonValue>
#include <QTemporaryDir>

namespace muster::test {

/// A finished run of `muster-ctl`.
struct CtlRun {
    int exitCode = -1;
    QString out;
    QString err;

    QJsonValue json() const;
    QStringList lines() const { return out.split(u'\n', Qt::SkipEmptyParts); }
};

/// `prepare` runs in the child before the program does.
CtlRun ctl(const QStringList &arguments, const std::function<void()> &prepare = {});
CtlRun ctl(const ServerProcess &server, const QStringList &arguments);

/// Files that are removed with this.
class Folder : public QTemporaryDir
{
public:
    /// Returns the path.
    QString save(const QString &name, const QByteArray &content) const;
    QByteArray read(const QString &name) const;
};

} // namespace muster::test

/// Checks that a run of `muster-ctl` ended with `code` and named `cause`, with nothing on standard output.
#define VERIFY_FAILS(run, code, cause)                                                                       \
    do {                                                                                                     \
        const muster::test::CtlRun failed = (run);                                                           \
        QVERIFY2(failed.err.contains(cause), qPrintable(failed.err));                                        \
        QCOMPARE(failed.exitCode, code);                                                                     \
        QCOMPARE(failed.out, "");                                                                            \
    } while (false)
