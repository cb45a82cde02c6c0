#pragma once

#include "SessionInfo.h"
#include "wire/Deadlines.h"
#include "wire/TokenBucket.h"

#include <map>

namespace muster {

/// Slows the guessing of room codes and passwords: 20 wrong tries from an address, then one a second.
class GuessLimiter
{
public:
    bool allows(const AddressGroup &address, Instant now) const;
    void noteWrongTry(const AddressGroup &address, Instant now);

private:
    std::map<AddressGroup, TokenBucket> m_tries;
    Deadlines<AddressGroup> m_forgiven;
};

} // namespace muster
