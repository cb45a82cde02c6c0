#pragma once

#include "AddressRange.h"

#include <map>
#include <set>

namespace muster {

/// For each range, whether it is banned from now on.
using BanChanges = std::map<AddressRange, bool>;

/// Banned ranges. A look-up costs one search for each prefix length that has been in use.
class BanList
{
public:
    void apply(const BanChanges &changes)
    {
        ++m_revision;
        for (const auto &[range, banned] : changes) {
            if (banned) {
                m_ranges.insert(range);
                m_lengths.insert(range.bits());
            } else {
                m_ranges.erase(range);
            }
        }
    }

    /// The widest range that holds `remote`.
    const AddressRange *find(const RemoteKey &remote) const
    {
        for (const int bits : m_lengths) {
            if (const auto found = m_ranges.find({remote, bits}); found != m_ranges.end())
                return &*found;
        }
        return nullptr;
    }

    const std::set<AddressRange> &ranges() const { return m_ranges; }
    int revision() const { return m_revision; } ///< Rises with each change.

private:
    std::set<AddressRange> m_ranges;
    std::set<int> m_lengths;
    int m_revision = 0;
};

} // namespace muster
