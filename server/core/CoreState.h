#pragma once

#include "BanList.h"
#include "admin/Status.h"

#include <unordered_map>

namespace muster {

/// What a server knows beside each SessionRecord and RoomRecord. Like those it is plain values, with no
/// callback, pointer or clock.
struct CoreState {
    BanList bans;
    std::unordered_map<std::string, SessionId> logins; ///< By their tickets' subjects.
    admin::Totals totals;
    std::map<CloseReason, qint64> closes;

    SessionId loginOf(const std::string &subject) const
    {
        const auto found = logins.find(subject);
        return found == logins.end() ? SessionId{} : found->second;
    }
};

} // namespace muster
