#include "Properties.h"

#include "wire/RoomRequests.h"

namespace muster {

Properties::Outcome Properties::set(const std::string &key, const Bytes &value)
{
    const auto cost = [&key](ByteView bytes) { return bytes.empty() ? 0 : std::ssize(key) + bytes.size(); };
    const ByteView old = this->value(key);
    const Size growth = cost(value) - cost(old);
    if (std::ssize(key) > wire::MaxLabelBytes || growth > m_bytesLeft)
        return Outcome::TooLarge;
    if (value == std::string_view(old))
        return Outcome::Unchanged;

    m_bytesLeft -= growth;
    if (value.empty())
        m_values.remove(key);
    else
        m_values[key] = value;
    return Outcome::Changed;
}

ByteView Properties::value(const std::string &key) const
{
    const auto found = m_values.find(key);
    return found == m_values.end() ? ByteView() : ByteView(*found);
}

} // namespace muster
