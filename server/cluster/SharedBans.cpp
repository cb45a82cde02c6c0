#include "SharedBans.h"

namespace muster::cluster {

void SharedBans::announce(const BanChanges &changes)
{
    // What a node finds in its file when it starts is older than anything the cluster knows.
    const bool atStart = m_context.peers.membership().standing() == Membership::Standing::Joining;
    const quint64 stamp = atStart ? 0 : m_context.stamps.next();
    for (const auto &[range, banned] : changes) {
        m_words[range] = {stamp, banned};
        m_heard.erase(range);
        m_context.peers.sendToAll(BanNews{range.toString().toStdString(), banned, stamp});
    }
}

void SharedBans::sendAllTo(NodeId node) const
{
    for (const auto &[range, word] : m_words)
        m_context.peers.send(node, BanNews{range.toString().toStdString(), word.second, word.first});
}

void SharedBans::handle(const BanNews &news)
{
    const Result<AddressRange> range = AddressRange::parse(toQString(news.range));
    if (!range)
        return;
    m_context.stamps.see(news.changedAt);
    Word &word = m_words[*range];
    const bool wasBanned = word.second;
    word = std::max(word, {news.changedAt, news.banned});
    if (word.second != wasBanned)
        m_heard[*range] = word.second;
}

} // namespace muster::cluster
