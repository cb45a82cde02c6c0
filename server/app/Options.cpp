#include "Options.h"

#include "Listener.h"
#include "cli/CommandLine.h"

namespace muster {

using namespace Qt::StringLiterals;

Options readOptions(int &argc, char **argv)
{
    Options options;
    const QList<Setting> settings = settingsFor(options);

    cli::CommandLine commandLine(u"muster-server"_s, u"A game session and lobby server."_s);
    for (const Setting &setting : settings) {
        const QString byDefault =
            setting.defaultText.isEmpty() ? QString() : u" Default: %1."_s.arg(setting.defaultText);
        commandLine.addOption({setting.name, setting.help + byDefault, setting.valueName});
    }
    commandLine.parseOrExit(argc, argv);

    for (const Setting &setting : settings) {
        if (!commandLine.isSet(setting.name))
            continue;
        const bool isFlag = setting.shape == Setting::Shape::Flag;
        for (const QString &value : isFlag ? QStringList{u"true"_s} : commandLine.values(setting.name)) {
            if (const std::optional<Failure> failure = setting.apply(value))
                cli::CommandLine::exitWithUsageError(u"--%1: %2"_s.arg(setting.name, failure->text));
        }
    }
    options.server.listen = options.listen.isEmpty() ? QList{options.address} : options.listen;
    return options;
}

void fitToDescriptors(Limits &limits, qint64 descriptors)
{
    constexpr qint64 OwnFiles = 32;
    const qint64 available = descriptors - OwnFiles - Listener::BatchSize;
    if (limits.maxConnections() <= available)
        return;
    limits.maxWaiting = std::clamp<qint64>(available / 16, 1, limits.maxWaiting);
    limits.maxSessions = std::clamp<qint64>(available - 2 * limits.maxWaiting, 1, limits.maxSessions);
}

} // namespace muster
