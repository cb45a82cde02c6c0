#pragma once

#include "wire/Bytes.h"

#include <map>

namespace muster {

/// The keys and values of a room or a member, within a budget of bytes that includes the keys.
class Properties
{
public:
    enum class Outcome { Changed, Unchanged, TooLarge };

    explicit Properties(Size budget) : m_bytesLeft(budget) {}

    /// An empty value erases.
    Outcome set(const std::string &key, const Bytes &value);

    ByteView value(const std::string &key) const;
    const std::map<std::string, Bytes> &values() const { return m_values; }

private:
    std::map<std::string, Bytes> m_values;
    Size m_bytesLeft;
};

} // namespace muster
