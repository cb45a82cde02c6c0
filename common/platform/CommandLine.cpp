#include "platform/CommandLine.h"

#include "platform/Process.h"
#include "text/Text.h"

#include <QCoreApplication>
#include <QRegularExpression>

#include <cstdio>

namespace muster::platform {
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
    // Let through for QApplication, which places the first window by it.
    QCommandLineOption geometry(u"qwindowgeometry"_s, {}, u"WxH+X+Y"_s);
    geometry.setFlags(QCommandLineOption::HiddenFromHelp);
    addOption(geometry);
}

void CommandLine::parseOrExit(int &argc, char **argv, qsizetype maxPositionals)
{
    tolerateFileSizeLimit(); // Every program starts here.
    // Lives only to decode the arguments and to name the program in the help.
    const QCoreApplication application(argc, argv);
    if (const auto failure = parseArguments(*this, QCoreApplication::arguments(), maxPositionals))
        exitWithUsageError(failure->text);
    if (isSet(u"help"_s))
        showHelp();
    if (isSet(u"version"_s))
        showVersion();
}

void CommandLine::exitWithUsageError(const QString &problem)
{
    printProblem(withoutLogins(problem));
    writeLine(stderr, u"Try '%1 --help'."_s.arg(QCoreApplication::applicationName()));
    std::exit(ExitUsage);
}

std::optional<Failure> parseArguments(QCommandLineParser &parser, const QStringList &arguments,
                                      qsizetype maxPositionals)
{
    if (!parser.parse(arguments))
        return Failure{parser.errorText()};
    if (const QStringList words = parser.positionalArguments(); words.size() > maxPositionals)
        return Failure{u"Unexpected argument %1."_s.arg(inQuotes(words.at(maxPositionals)))};
    return std::nullopt;
}

QString withoutLogins(QString text)
{
    static const QRegularExpression loginInUrl(uR"(://\S*@)"_s);
    return text.replace(loginInUrl, u"://***@"_s);
}

void printLine(const QString &line)
{
    writeLine(stdout, line);
}

QString problemLine(const QString &problem)
{
    return u"%1: %2"_s.arg(QCoreApplication::applicationName(), printable(problem));
}

void printProblem(const QString &problem)
{
    writeLine(stderr, problemLine(problem));
}

} // namespace muster::platform
