#include "cli/CommandLine.h"

#include "util/Text.h"

#include <QCoreApplication>
#include <QRegularExpression>

#include <cstdio>

namespace muster::cli {
namespace {

using namespace Qt::StringLiterals;

void writeLine(std::FILE *stream, const QString &line)
{
    const QByteArray bytes = line.toUtf8() + '\n';
    std::fwrite(bytes.constData(), 1, bytes.size(), stream);
    std::fflush(stream);
}

} // namespace

CommandLine::CommandLine(const QString &program, const QString &description)
{
    QCoreApplication::setOrganizationName(u"Muster"_s);
    QCoreApplication::setApplicationName(program);
    QCoreApplication::setApplicationVersion(QStringLiteral(MUSTER_VERSION));
    setApplicationDescription(description);
    addOption({{u"h"_s, u"help"_s}, u"Show this help."_s});
    addOption({u"version"_s, u"Show the version."_s});
}

void CommandLine::parseOrExit(int &argc, char **argv, qsizetype maxPositionals)
{
    // Lives only to decode the arguments and to name the program in the help.
    const QCoreApplication application(argc, argv);
    if (!parse(QCoreApplication::arguments()))
        exitWithUsageError(errorText());
    if (isSet(u"help"_s))
        showHelp();
    if (isSet(u"version"_s))
        showVersion();
    if (positionalArguments().size() > maxPositionals)
        exitWithUsageError(
            u"Unexpected argument %1."_s.arg(inQuotes(positionalArguments().at(maxPositionals))));
}

void CommandLine::exitWithUsageError(const QString &problem)
{
    static const QRegularExpression loginInUrl(uR"(://\S*@)"_s);
    printProblem(QString(problem).replace(loginInUrl, u"://***@"_s));
    writeLine(stderr, u"Try '%1 --help'."_s.arg(QCoreApplication::applicationName()));
    std::exit(ExitUsage);
}

void printLine(const QString &line)
{
    writeLine(stdout, line);
}

void printProblem(const QString &problem)
{
    writeLine(stderr, u"%1: %2"_s.arg(QCoreApplication::applicationName(), printable(problem)));
}

} // namespace muster::cli
