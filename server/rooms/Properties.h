#pragma once

#include "wire/Bytes.h"

#include <QMap>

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
    auto values() const { return m_values.asKeyValueRange(); }

private:
    QMap<std::string, Bytes> m_values; ///< Most are empty, and this then takes one word.
    Size m_bytesLeft;
};

} // namespace muster
