#include "Input.h"

#include <QtEndian>

#include <QFile>

namespace muster::fuzz {

QByteArray Step::asPacket(qsizetype atLeast) const
{
    QByteArray packet =
        (QByteArray(2, 0) + bytes).leftJustified(std::max<qsizetype>(atLeast, wire::HeaderSize), 'a');
    qToBigEndian(quint16(packet.size()), packet.data());
    return packet;
}

QList<Step> stepsOf(QByteArrayView input)
{
    QList<Step> steps;
    while (input.size() >= 3) {
        const qsizetype length = std::min<qsizetype>(quint8(input[2]), input.size() - 3);
        steps.append({quint8(input[0]), quint8(input[1]), input.sliced(3, length).toByteArray()});
        input = input.sliced(3 + length);
    }
    return steps;
}

QByteArray step(quint8 action, quint8 argument, const QByteArray &bytes)
{
    require(bytes.size() <= 0xFF, "a seed's step fits its length byte");
    return QByteArray().append(char(action)).append(char(argument)).append(char(bytes.size())).append(bytes);
}

QByteArrayList samplePackets()
{
    QFile file(SAMPLES_FILE);
    require(file.open(QIODevice::ReadOnly), SAMPLES_FILE " can be read");
    QByteArrayList packets;
    for (const QByteArray &line : file.readAll().split('\n')) {
        if (!line.isEmpty() && !line.startsWith('#'))
            packets.append(QByteArray::fromHex(line.sliced(line.indexOf(' '))));
    }
    return packets;
}

} // namespace muster::fuzz
