#include "Commander.h"

#include "Host.h"
#include "ServerThread.h"
#include "util/Text.h"
#include "util/Units.h"

namespace muster {

using namespace Qt::StringLiterals;
using admin::Answer;
using Outcome = Answer::Outcome;

namespace {

/// Said after a count of sessions, which in a cluster leaves out the other nodes'.
QString scopeOf(const admin::Status &status)
{
    return status.cluster.node == 0 ? QString() : u" on this node"_s;
}

} // namespace

Answer Commander::execute(const admin::Command &command)
{
    Answer answer = std::visit([this](const auto &each) { return this->run(each); }, command);
    if (answer.outcome == Outcome::Done)
        m_server.withHost(
            [&](Host &host) { host.report({.kind = admin::Event::Kind::Command, .detail = answer.text}); });
    return answer;
}

std::optional<Failure> Commander::loadBans()
{
    std::optional<Failure> failure = m_bans.load();
    if (!failure)
        enforceBans();
    return failure;
}

void Commander::keepBans(const BanChanges &changes)
{
    for (const auto &[range, banned] : changes)
        m_unsaved.insert_or_assign(range, banned);
    saveHeardBans();
}

Answer Commander::run(const admin::Start &start)
{
    const Result<QStringList> urls = m_server.start(start.port);
    return urls ? Answer{Outcome::Done, u"Listening on %1."_s.arg(urls->join(u", "))}
                : Answer{Outcome::Failed, urls.problem()};
}

Answer Commander::run(const admin::Stop & /*stop*/)
{
    m_server.stop();
    return {Outcome::Done, u"Stopped listening."_s};
}

Answer Commander::run(const admin::Kick &kick)
{
    for (const admin::NodeRow &node : m_server.status().cluster.nodes) {
        if (node.id == cluster::nodeOf(kick.session) && node.state != admin::NodeRow::State::Up)
            return {Outcome::Failed, u"Node %1, which has that session, is out of reach."_s.arg(node.id)};
    }
    bool found = false;
    m_server.withHost([&](Host &host) { found = host.driver().operate().kick(kick.session); });
    return found ? Answer{Outcome::Done, u"Kicked session %1."_s.arg(toString(kick.session))}
                 : Answer{Outcome::NotFound, u"There is no session %1."_s.arg(toString(kick.session))};
}

Answer Commander::run(const admin::Ban &ban)
{
    const Result<AddressRange> range = AddressRange::parse(ban.range);
    if (!range)
        return {Outcome::Invalid, range.problem()};
    const Result<bool> changed = storeBan(*range, true);
    if (!changed)
        return {Outcome::Failed, changed.problem()};
    const QString text = *changed ? u"Banned %1; %2 ended."_s : u"%1 was already banned; %2 ended."_s;
    return {Outcome::Done, text.arg(range->toString(), counted(enforceBans({{*range, true}}), u"session")
                                                           + scopeOf(m_server.status()))};
}

Answer Commander::run(const admin::Unban &unban)
{
    const Result<AddressRange> range = AddressRange::parse(unban.range);
    if (!range)
        return {Outcome::Invalid, range.problem()};
    const Result<bool> changed = storeBan(*range, false);
    if (!changed)
        return {Outcome::Failed, changed.problem()};
    enforceBans({{*range, false}});

    QString text =
        (*changed ? u"Unbanned %1."_s : u"%1 is not in the list of bans."_s).arg(range->toString());
    for (const AddressRange &other : m_bans.ranges()) {
        if (other.contains(*range))
            text += u" The ban on %1 still covers it."_s.arg(other.toString());
    }
    return {*changed ? Outcome::Done : Outcome::NotFound, text};
}

Answer Commander::run(const admin::Notice &notice)
{
    if (notice.text.trimmed().isEmpty() || !isCleanText(notice.text, admin::MaxNoticeBytes))
        return {Outcome::Invalid, u"A notice is one line of 1 to %1 bytes."_s.arg(admin::MaxNoticeBytes)};
    qsizetype told = 0;
    m_server.withHost([&](Host &host) { told = host.driver().operate().notify(notice.text); });
    return {Outcome::Done, u"Told %1: %2"_s.arg(counted(told, u"session") + scopeOf(m_server.status()),
                                                inQuotes(notice.text))};
}

Answer Commander::run(const admin::Drain &drain)
{
    admin::Status status;
    bool playing = false;
    m_server.withHost([&](Host &host) {
        host.drain(drain.withinMs > 0 ? std::optional<Duration>(drain.withinMs * 1ms) : std::nullopt);
        status = host.status();
        playing = host.isPlaying();
    });
    if (!playing)
        return {Outcome::Done, u"Draining. No match is playing, so the server exits now."_s};
    const Duration left = std::chrono::ceil<std::chrono::seconds>(status.drainLeftMs * 1ms);
    return {Outcome::Done,
            u"Draining. The server exits when the last match ends (%1 playing), or in %2."_s.arg(
                QString::number(status.matches), formatDuration(left))};
}

Answer Commander::run(const admin::Inspect & /*inspect*/)
{
    return {Outcome::Invalid, u"Only an observer can inspect."_s};
}

Result<bool> Commander::storeBan(const AddressRange &range, bool banned)
{
    Result<bool> changed = m_bans.apply({{range, banned}});
    const auto heard = m_unsaved.find(range);
    if (changed && heard != m_unsaved.end())
        return heard->second != banned;
    return changed;
}

void Commander::saveHeardBans()
{
    if (m_unsaved.empty())
        return;
    if (const Result<bool> kept = m_bans.apply(m_unsaved))
        m_enforced.apply(std::exchange(m_unsaved, {}));
    else
        qWarning("Another node's bans are in force but not saved: %s", qPrintable(printable(kept.problem())));
}

qsizetype Commander::enforceBans(BanChanges changes)
{
    const std::set<AddressRange> stored = m_bans.ranges();
    std::vector<AddressRange> different;
    std::ranges::set_symmetric_difference(stored, m_enforced.ranges(), std::back_inserter(different));
    for (const AddressRange &range : different)
        changes.emplace(range, stored.contains(range));
    m_enforced.apply(changes);

    qsizetype ended = 0;
    m_server.withHost([&](Host &host) { ended = host.driver().operate().changeBans(changes); });
    std::erase_if(m_unsaved, [&](const auto &heard) { return changes.contains(heard.first); });
    saveHeardBans();
    return ended;
}

} // namespace muster
