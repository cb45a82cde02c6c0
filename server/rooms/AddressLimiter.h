#pragma once

#include "SessionInfo.h"
#include "wire/Deadlines.h"
#include "wire/TokenBucket.h"

#include <map>

namespace muster {

/// An allowance for each address. It holds memory only for those that have lately used some.
class AddressLimiter
{
public:
    explicit AddressLimiter(Rate rate) : m_rate(rate) {}

    bool allows(const AddressGroup &address, Instant now) const;
    void spend(const AddressGroup &address, Instant now);

private:
    Rate m_rate;
    std::map<AddressGroup, TokenBucket> m_tries;
    Deadlines<AddressGroup> m_forgiven;
};

} // namespace muster
