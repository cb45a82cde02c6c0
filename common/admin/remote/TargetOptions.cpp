#include "TargetOptions.h"

#include "text/Units.h"

namespace muster::remote {
namespace {

using namespace Qt::StringLiterals;
using platform::CommandLine;

void require(bool holds, const QString &problem)
{
    if (!holds)
        CommandLine::exitWithUsageError(problem);
}

template <typename T>
T loadedOrExit(Result<T> loaded)
{
    if (!loaded) {
        platform::printProblem(loaded.problem());
        std::exit(platform::ExitFailure);
    }
    return *loaded;
}

void readRemote(const CommandLine &options, const QString &url, Target &target)
{
    require(!options.isSet(u"port"_s), u"Give --port or a URL, not both."_s);
    target.url = CommandLine::valueOrExit(u"url"_s, parseAdminUrl(url));
    require(options.isSet(u"token-file"_s), u"A URL needs --token-file, the server's --admin-token-file."_s);
    require(target.url->isEncrypted() || !options.isSet(u"tls-ca"_s), u"--tls-ca needs a tls:// URL."_s);
    target.token = loadedOrExit(readToken(options.value(u"token-file"_s)));
    target.caFile = options.value(u"tls-ca"_s);
}

void readLocal(const CommandLine &options, Target &target)
{
    for (const QString &option : {u"token-file"_s, u"tls-ca"_s})
        require(!options.isSet(option), u"--%1 needs --url."_s.arg(option));
    if (options.isSet(u"port"_s))
        target.port =
            quint16(CommandLine::valueOrExit(u"port"_s, parseCount(options.value(u"port"_s), 1, 65535)));
}

} // namespace

void addTargetOptions(CommandLine &commandLine)
{
    const Target defaults;
    const QString timeout = formatDuration(defaults.timeout);
    commandLine.addOptions({
        {"port", u"The first game port of a server on this machine. Default: %1."_s.arg(defaults.port), "N"},
        {"url", "A server's --admin-listen address, in place of --port.", "URL"},
        {"token-file", "With a URL: the file that holds the admin token.", "FILE"},
        {"tls-ca", "With tls://: trust these certificates, not the system's.", "FILE"},
        {"timeout", u"How long the server may stay silent. Default: %1."_s.arg(timeout), "DURATION", timeout},
    });
}

Target targetOrExit(const CommandLine &commandLine, const QString &urlArgument)
{
    Target target;
    target.timeout =
        CommandLine::valueOrExit(u"timeout"_s, parseDuration(commandLine.value(u"timeout"_s), 100ms, 1h));
    const bool hasUrlOption = commandLine.isSet(u"url"_s);
    require(!hasUrlOption || urlArgument.isEmpty(), u"Give one URL, not two."_s);
    if (hasUrlOption || !urlArgument.isEmpty())
        readRemote(commandLine, hasUrlOption ? commandLine.value(u"url"_s) : urlArgument, target);
    else
        readLocal(commandLine, target);
    return target;
}

} // namespace muster::remote
