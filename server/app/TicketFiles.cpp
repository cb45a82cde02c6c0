#include "TicketFiles.h"

#include "Log.h"
#include "TicketRules.h"
#include "cli/Files.h"
#include "util/Text.h"

namespace muster {
namespace {

using namespace Qt::StringLiterals;
using tickets::Key;

Result<Key> keyFromSecret(const QByteArray &secret)
{
    constexpr qsizetype HashBytes = 32;
    Result<Key> key = Key::fromSecret(secret);
    if (key && secret.size() < HashBytes)
        qCWarning(lcServer, "the ticket secret is under 32 bytes: it may be guessed from any one ticket");
    return key;
}

Result<TicketCheck> load(const QString &setting, const QString &path,
                         Result<Key> (*toKey)(const QByteArray &))
{
    const Result<QByteArray> bytes = cli::readSecretFile(path);
    if (!bytes)
        return Failure{u"%1: %2"_s.arg(setting, bytes.problem())};
    const Result<Key> key = toKey(*bytes);
    if (!key)
        return Failure{u"%1 %2: %3"_s.arg(setting, inQuotes(path), key.problem())};
    qCInfo(lcServer).noquote() << "new sessions need a ticket signed with" << key->algorithm();
    return tickets::checkWith(*key);
}

} // namespace

Result<TicketCheck> loadTicketCheck(const Options &options)
{
    if (!options.ticketSecretFile.isEmpty())
        return load(u"ticket-secret-file"_s, options.ticketSecretFile, keyFromSecret);
    if (!options.ticketKeyFile.isEmpty())
        return load(u"ticket-key-file"_s, options.ticketKeyFile, &Key::fromPublicPem);
    return TicketCheck();
}

} // namespace muster
