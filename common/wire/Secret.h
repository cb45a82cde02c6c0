#pragma once

#include "wire/Bytes.h"

namespace muster {

/// Compares in a time that does not tell where two secrets of one length differ.
inline bool secretsMatch(ByteView expected, ByteView offered)
{
    if (expected.size() != offered.size())
        return false;
    volatile int difference = 0;
    for (Size index = 0; index < expected.size(); ++index)
        difference = difference | (expected.data()[index] ^ offered.data()[index]);
    return difference == 0;
}

} // namespace muster
