#pragma once

#include "RemoteKey.h"

#include <map>

namespace muster {

/// How many of something each address has. Loopback is never counted.
class AddressCounts
{
public:
    void add(const RemoteKey &remote)
    {
        if (!remote.isLoopback())
            ++m_counts[remote.group()];
    }

    void remove(const RemoteKey &remote)
    {
        if (!remote.isLoopback() && --m_counts[remote.group()] == 0)
            m_counts.erase(remote.group());
    }

    qint64 of(const RemoteKey &remote) const
    {
        const auto found = m_counts.find(remote.group());
        return found == m_counts.end() || remote.isLoopback() ? 0 : found->second;
    }

private:
    std::map<AddressGroup, qint64> m_counts;
};

} // namespace muster
