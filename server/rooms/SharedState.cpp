#include "SharedState.h"

#include <utility>

namespace muster {
namespace {

const SharedState::Audience Nobody(std::in_place);

} // namespace

bool SharedState::set(const std::string &key, ByteView value, Audience audience)
{
    if (audience) {
        std::ranges::sort(*audience);
        audience->erase(std::unique(audience->begin(), audience->end()), audience->end());
    }
    const auto place = m_entries.lower_bound(key);
    const bool isNew = place == m_entries.end() || place->first != key;
    const Size growth = value.size() + (isNew ? std::ssize(key) : -std::ssize(place->second.value));
    if (std::ssize(key) > MaxKeyBytes || value.size() > MaxValueBytes || m_bytes + growth > MaxBytes
        || (isNew && std::ssize(m_entries) == MaxKeys) || (audience && std::ssize(*audience) > MaxAudience))
        return false;
    if (!isNew && place->second.audience == audience && ByteView(place->second.value) == value)
        return true;

    noteChange(key, isNew ? Nobody : place->second.audience);
    m_bytes += growth;
    m_entries.insert_or_assign(place, key, Entry{value, std::move(audience)});
    return true;
}

bool SharedState::erase(const std::string &key)
{
    const auto erased = m_entries.extract(key);
    if (erased) {
        noteChange(key, erased.mapped().audience);
        m_bytes -= std::ssize(key) + std::ssize(erased.mapped().value);
    }
    return bool(erased);
}

void SharedState::restore(const std::string &key, std::optional<Entry> entry)
{
    erase(key);
    m_before.clear();
    if (entry) {
        m_bytes += std::ssize(key) + std::ssize(entry->value);
        m_entries.emplace(key, std::move(*entry));
    }
}

void SharedState::noteChange(const std::string &key, const Audience &before)
{
    ++m_revision;
    m_before.try_emplace(key, before);
}

SharedState::Updates SharedState::takeChanges(std::span<const SessionId> members)
{
    Updates updates{{std::nullopt, {}}};
    for (const auto &[key, before] : std::exchange(m_before, {})) {
        const auto entry = m_entries.find(key);
        const Audience &now = entry == m_entries.end() ? Nobody : entry->second.audience;
        if (now != Nobody)
            updates[now].changed.push_back({key, entry->second.value});
        if (!before && now == Nobody) {
            updates[before].gone.push_back(key);
        } else if (now && now != before) {
            std::vector<SessionId> losers = before.value_or(std::vector(members.begin(), members.end()));
            std::erase_if(losers, [&now](SessionId id) { return includes(now, id); });
            std::ranges::sort(losers);
            if (!losers.empty())
                updates[losers].gone.push_back(key);
        }
    }
    return updates;
}

SharedState::Updates SharedState::whole(std::span<const SessionId> readers) const
{
    Updates updates{{std::nullopt, {}}};
    for (const auto &[key, entry] : m_entries) {
        if (std::ranges::any_of(
                readers, [&audience = entry.audience](SessionId id) { return includes(audience, id); }))
            updates[entry.audience].changed.push_back({key, entry.value});
    }
    return updates;
}

} // namespace muster
