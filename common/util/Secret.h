#pragma once

#include <QByteArrayView>

namespace muster {

/// Compares in a time that does not tell where two secrets of one length differ.
inline bool secretsMatch(QByteArrayView expected, QByteArrayView offered)
{
    if (expected.size() != offered.size())
        return false;
    volatile int difference = 0;
    for (qsizetype index = 0; index < expected.size(); ++index)
        difference = difference | (expected[index] ^ offered[index]);
    return difference == 0;
}

} // namespace muster
