#pragma once

#include "wire/ListPackets.h"

#include <map>
#include <optional>
#include <span>

namespace muster {

/// A room's keys and values, each for an audience, and what has changed since that was last taken.
class SharedState
{
public:
    static constexpr Size MaxKeyBytes = 128;
    static constexpr Size MaxValueBytes = 32 << 10;
    static constexpr Size MaxBytes = 1 << 20;
    static constexpr Size MaxKeys = 16'384;
    static constexpr Size MaxAudience = 128;

    /// Ascending ids, or nothing for every member.
    using Audience = std::optional<std::vector<SessionId>>;

    struct Entry {
        Bytes value;
        Audience audience;
    };

    /// One update for each audience. That for every member comes first, even if it is empty.
    using Updates = std::map<Audience, wire::StateUpdate>;

    /// False, changing nothing, past a limit.
    bool set(const std::string &key, ByteView value, Audience audience);
    bool erase(const std::string &key);

    /// For a stored key, or one that is gone. A turn's keys come in any order, so the limits do not apply.
    void restore(const std::string &key, std::optional<Entry> entry);
    void countAsUsed() { ++m_revision; }

    Size bytes() const { return m_bytes; }
    const std::map<std::string, Entry> &entries() const { return m_entries; }

    /// Rises with each change, so it is 0 for a room that has never had any state.
    std::uint64_t revision() const { return m_revision; }
    bool hasChanges() const { return !m_before.empty(); }

    /// Costs by what has changed. `members` are those for whom a key that was everyone's can go.
    Updates takeChanges(std::span<const SessionId> members);

    /// All that any of `readers` may see.
    Updates whole(std::span<const SessionId> readers) const;

private:
    void noteChange(const std::string &key, const Audience &before);

    std::map<std::string, Entry> m_entries;
    std::map<std::string, Audience> m_before; ///< The changed keys, with those who hold them.
    Size m_bytes = 0;
    std::uint64_t m_revision = 0;
};

inline bool includes(const SharedState::Audience &audience, SessionId id)
{
    return !audience || std::binary_search(audience->begin(), audience->end(), id);
}

} // namespace muster
