#pragma once

#include "Encoded.h"

#include <QByteArrayList>

#include <chrono>

namespace muster::fuzz {

/// A target that has state reads its input as steps: u8 action, u8 argument, u8 length, bytes. Any input is
/// a valid script, so no mutation is wasted.
struct Step {
    quint8 action = 0;
    quint8 argument = 0;
    QByteArray bytes;

    /// `bytes` with a correct size in front, filled up to `atLeast`.
    QByteArray asPacket(qsizetype atLeast = 0) const;

    /// From no time to about a minute.
    std::chrono::milliseconds asDuration() const { return std::chrono::milliseconds(argument * argument); }
};

QList<Step> stepsOf(QByteArrayView input);

/// For seeds: one step, encoded.
QByteArray step(quint8 action, quint8 argument = 0, const QByteArray &bytes = {});

/// For seeds: what Step::asPacket() makes `packet` of.
inline QByteArray withoutSize(const QByteArray &packet)
{
    return packet.sliced(sizeof(quint16));
}

/// For seeds: a step for each packet.
QByteArray packetSteps(quint8 action, const wire::Record auto &...packets)
{
    return (step(action, 0, withoutSize(bytesOf(packets))) + ...);
}

/// One packet of each type.
QByteArrayList samplePackets();

inline void require(bool holds, const char *promise)
{
    if (!holds)
        qFatal("Broken: %s", promise);
}

} // namespace muster::fuzz
