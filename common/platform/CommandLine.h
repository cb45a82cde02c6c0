#pragma once

#include "text/Result.h"

#include <QCommandLineParser>

namespace muster::platform {

inline constexpr int ExitFailure = 1;
inline constexpr int ExitUsage = 2;

/// What every Muster program's command line has in common: --help, --version, and exit code 2 with a message
/// that names a bad option. It works before any QCoreApplication exists, so options can choose which to make.
class CommandLine : public QCommandLineParser
{
public:
    CommandLine(const QString &program, const QString &description);

    /// Returns only if the arguments are well-formed and ask for neither help nor the version.
    void parseOrExit(int &argc, char **argv, qsizetype maxPositionals = 0);

    /// A password in a URL that `problem` quotes is hidden.
    [[noreturn]] static void exitWithUsageError(const QString &problem);

    /// The parsed value of `--option`; or exits, naming the option and the problem.
    template <typename T>
    static T valueOrExit(const QString &option, Result<T> parsed)
    {
        if (!parsed)
            exitWithUsageError(QStringLiteral("--%1: %2").arg(option, parsed.problem()));
        return std::move(*parsed);
    }
};

/// `arguments` start with the program's name.
std::optional<Failure> parseArguments(QCommandLineParser &parser, const QStringList &arguments,
                                      qsizetype maxPositionals = 0);

/// Hides the user and password of any URL in `text`.
QString withoutLogins(QString text);

/// Writes one line to standard output and flushes it. Pass users' text through printable() first.
void printLine(const QString &line);

/// `program: problem`, safe for a terminal.
QString problemLine(const QString &problem);

/// Writes that line to standard error.
void printProblem(const QString &problem);

} // namespace muster::platform
