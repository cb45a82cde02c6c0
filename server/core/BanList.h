#pragma once

#include "AddressRange.h"

#include <set>

namespace muster {

/// Banned ranges. A look-up costs one search for each prefix length in use.
class BanList
{
public:
    BanList() = default;
    explicit BanList(std::set<AddressRange> ranges) : m_ranges(std::move(ranges))
    {
        for (const AddressRange &range : m_ranges)
            m_lengths.insert(range.bits());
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

private:
    std::set<AddressRange> m_ranges;
    std::set<int> m_lengths;
};

} // namespace muster
