#include "Options.h"

#include "ConfigFile.h"
#include "Listener.h"
#include "MetricsEndpoint.h"
#include "SampleConfig.h"
#include "cli/CommandLine.h"

#include <algorithm>
#include <cstdlib>

namespace muster {
namespace {

using namespace Qt::StringLiterals;
using cli::CommandLine;

void declare(CommandLine &commandLine, const QList<Setting> &settings)
{
    commandLine.addOption({u"config"_s, u"Read settings from this TOML file. Options win."_s, u"FILE"_s});
    commandLine.addOption({u"print-config"_s, u"Show a sample of that file."_s});
    for (const Setting &setting : settings) {
        QString help = setting.help;
        if (setting.value.shape == Binding::Shape::List)
            help += u" Repeatable.";
        if (!setting.value.defaultText.isEmpty())
            help += u" Default: %1."_s.arg(setting.value.defaultText);
        commandLine.addOption({setting.name, help, setting.value.valueName});
    }
}

void storeFiles(const CommandLine &commandLine, const QList<Setting> &settings)
{
    for (const QString &path : commandLine.values(u"config"_s)) {
        if (const std::optional<Failure> failure = readConfigFile(path, settings))
            CommandLine::exitWithUsageError(failure->text);
    }
}

void storeOptions(const CommandLine &commandLine, const QList<Setting> &settings)
{
    for (const Setting &setting : settings) {
        if (!commandLine.isSet(setting.name))
            continue;
        const bool isFlag = setting.value.shape == Binding::Shape::Flag;
        const QStringList texts = isFlag ? QStringList{u"true"_s} : commandLine.values(setting.name);
        if (const std::optional<Failure> failure = setting.value.store(texts))
            CommandLine::exitWithUsageError(u"--%1: %2"_s.arg(setting.name, failure->text));
    }
}

/// An option also wins over the keys that say the same thing another way.
void forgetRivals(const CommandLine &commandLine, Options &fromFile)
{
    if (commandLine.isSet(u"host"_s) || commandLine.isSet(u"port"_s))
        fromFile.listen.clear();
    if (commandLine.isSet(u"ticket-secret-file"_s))
        fromFile.ticketKeyFile.clear();
    if (commandLine.isSet(u"ticket-key-file"_s))
        fromFile.ticketSecretFile.clear();
}

void checkCombinations(const Options &options)
{
    if (!options.ticketSecretFile.isEmpty() && !options.ticketKeyFile.isEmpty())
        CommandLine::exitWithUsageError(u"Give ticket-secret-file or ticket-key-file, not both."_s);
    if (options.admin.listen && options.admin.tokenFile.isEmpty())
        CommandLine::exitWithUsageError(u"admin-listen needs admin-token-file."_s);
    const bool encrypts = std::ranges::any_of(options.listen, &Endpoint::isEncrypted)
                          || (options.admin.listen && options.admin.listen->isEncrypted());
    if (!encrypts && !options.server.transport.certificateFile.isEmpty())
        CommandLine::exitWithUsageError(
            u"tls-cert is given, but nothing would be encrypted: host and port are plain TCP, so listen at a tls:// or wss:// URL."_s);
    const ClusterSettings &cluster = options.server.cluster;
    if (cluster.brokers.isEmpty() != (cluster.node == 0))
        CommandLine::exitWithUsageError(u"nats and node need each other."_s);
    if (cluster.certificateFile.isEmpty() != cluster.keyFile.isEmpty())
        CommandLine::exitWithUsageError(u"nats-cert and nats-key need each other."_s);
}

} // namespace

Options readOptions(int &argc, char **argv)
{
    Options options;
    const QList<Setting> settings = settingsFor(options);
    CommandLine commandLine(u"muster-server"_s, u"A game session and lobby server."_s);
    declare(commandLine, settings);
    commandLine.parseOrExit(argc, argv);
    if (commandLine.isSet(u"print-config"_s)) {
        cli::printLine(sampleConfig(settings));
        std::exit(EXIT_SUCCESS);
    }

    storeFiles(commandLine, settings);
    forgetRivals(commandLine, options);
    storeOptions(commandLine, settings);
    checkCombinations(options);
    options.server.listen = options.listen.isEmpty() ? QList{options.address} : options.listen;
    options.admin.certificateFile = options.server.transport.certificateFile;
    options.admin.keyFile = options.server.transport.keyFile;
    return options;
}

void fitToDescriptors(Options &options, qint64 descriptors)
{
    constexpr qint64 OwnFiles = 32;
    const qint64 forMetrics = options.metricsPort ? metrics::MetricsEndpoint::Descriptors : 0;
    const qint64 available =
        descriptors - OwnFiles - forMetrics - options.admin.descriptors() - Listener::BatchSize;

    const auto shakesHands = [](const Endpoint &listener) { return listener.scheme != Scheme::Tcp; };
    const bool hasHandshakes = std::ranges::any_of(options.server.listen, shakesHands);
    qint64 &maxHandshakes = options.server.transport.maxHandshakes;
    const auto forCore = [&] { return available - (hasHandshakes ? maxHandshakes : 0); };

    Limits &limits = options.server.limits;
    if (limits.maxConnections() <= forCore())
        return;
    maxHandshakes = std::clamp<qint64>(available / 16, 1, maxHandshakes);
    limits.maxWaiting = std::clamp<qint64>(available / 16, 1, limits.maxWaiting);
    limits.maxSessions = std::clamp<qint64>(forCore() - 2 * limits.maxWaiting, 1, limits.maxSessions);
}

} // namespace muster
