#pragma once

#include "Context.h"
#include "NodePackets.h"

namespace muster::cluster {

/// Makes every node's bans the same. The latest word on each range wins, and unbans are remembered for as
/// long as any node runs, so that one which was away does not bring a ban back.
class SharedBans
{
public:
    explicit SharedBans(const Context &context) : m_context(context) {}

    void announce(const BanChanges &changes);
    void sendAllTo(NodeId node) const;
    void handle(const BanNews &news);

    /// What other nodes have changed since the last call.
    BanChanges takeHeard() { return std::exchange(m_heard, {}); }

private:
    using Word = std::pair<quint64, bool>; ///< When, and whether banned.

    const Context &m_context;
    std::map<AddressRange, Word> m_words;
    BanChanges m_heard;
};

} // namespace muster::cluster
