#include "GuessLimiter.h"

namespace muster {
namespace {

constexpr Rate WrongTries{1, 20s};

} // namespace

bool GuessLimiter::allows(const AddressGroup &address, Instant now) const
{
    const auto found = m_tries.find(address);
    return found == m_tries.end() || found->second.availableAt(WrongTries, 1) <= now;
}

void GuessLimiter::noteWrongTry(const AddressGroup &address, Instant now)
{
    while (const std::optional<AddressGroup> forgiven = m_forgiven.takeDue(now))
        m_tries.erase(*forgiven);

    TokenBucket &tries = m_tries[address];
    m_forgiven.remove(address, tries.fullAt());
    tries.spend(WrongTries, 1, now);
    m_forgiven.add(address, tries.fullAt());
}

} // namespace muster
