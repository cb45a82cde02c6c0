#include "TicketFiles.h"

#include "Log.h"
#include "TicketRules.h"
#include "platform/Files.h"
#include "text/Text.h"

#include <algorithm>

namespace muster {
namespace {

using namespace Qt::StringLiterals;
using tickets::Key;

/// Names the file in a failure about its content.
Result<Key> naming(const QString &path, Result<Key> key)
{
    if (!key)
        return Failure{u"%1: %2"_s.arg(inQuotes(path), key.problem())};
    return key;
}

Result<Key> loadSecret(const QString &path)
{
    constexpr qsizetype HashBytes = 32;
    const Result<QByteArrayList> readings = platform::readSecretFile(path);
    if (!readings)
        return Failure{readings.problem()};
    if (std::ranges::any_of(*readings, [](const QByteArray &secret) { return secret.size() < HashBytes; }))
        qCWarning(lcServer, "the ticket secret is under 32 bytes: it may be guessed from any one ticket");
    return naming(path, Key::fromSecret(*readings));
}

Result<Key> loadPublicKey(const QString &path)
{
    const Result<QByteArray> content = platform::readSmallFile(path, 64 << 10);
    if (!content)
        return Failure{content.problem()};
    return naming(path, Key::fromPublicKey(*content));
}

Result<TicketCheck> checkFor(const QString &setting, const Result<Key> &key)
{
    if (!key)
        return Failure{u"%1: %2"_s.arg(setting, key.problem())};
    qCInfo(lcServer).noquote() << "new sessions need a ticket signed with" << key->algorithm();
    return tickets::checkWith(*key);
}

} // namespace

Result<TicketCheck> loadTicketCheck(const Options &options)
{
    if (!options.ticketSecretFile.isEmpty())
        return checkFor(u"ticket-secret-file"_s, loadSecret(options.ticketSecretFile));
    if (!options.ticketKeyFile.isEmpty())
        return checkFor(u"ticket-key-file"_s, loadPublicKey(options.ticketKeyFile));
    return TicketCheck();
}

} // namespace muster
