#include "AddressLimiter.h"

namespace muster {

bool AddressLimiter::allows(const AddressGroup &address, Instant now) const
{
    const auto found = m_tries.find(address);
    return found == m_tries.end() || found->second.availableAt(m_rate, 1) <= now;
}

void AddressLimiter::spend(const AddressGroup &address, Instant now)
{
    while (const std::optional<AddressGroup> forgiven = m_forgiven.takeDue(now))
        m_tries.erase(*forgiven);

    TokenBucket &tries = m_tries[address];
    m_forgiven.remove(address, tries.fullAt());
    tries.spend(m_rate, 1, now);
    m_forgiven.add(address, tries.fullAt());
}

} // namespace muster
