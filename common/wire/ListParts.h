#pragma once

#include "wire/Codec.h"
#include "wire/ListPackets.h"

#include <utility>

namespace muster::wire {

/// Appends a watched list's update of any size, in as many packets as it needs. Only the first keeps Reset,
/// and the last has More only if `update` has.
template <typename Update>
void appendInParts(auto &buffer, Update update)
{
    if (encodedSize(update) <= MaxPacketSize)
        return appendTo(buffer, update);

    auto changed = std::exchange(update.changed, {});
    auto gone = std::exchange(update.gone, {});
    const bool moreFollows = update.part.testFlag(PartFlag::More);
    const Size emptySize = encodedSize(update);
    Size size = emptySize;
    const auto add = [&](auto &list, auto &item) {
        Size itemSize = 0;
        FieldWriter([&itemSize](ByteView bytes) { itemSize += bytes.size(); }).put(item);
        if ((size += itemSize) > MaxPacketSize) {
            update.part.setFlag(PartFlag::More);
            appendTo(buffer, update);
            update.part = {};
            update.changed.clear();
            update.gone.clear();
            size = emptySize + itemSize;
        }
        list.push_back(std::move(item));
    };
    for (auto &item : changed)
        add(update.changed, item);
    for (auto &item : gone)
        add(update.gone, item);
    update.part.setFlag(PartFlag::More, moreFollows);
    appendTo(buffer, update);
}

/// Of an encoded update.
inline PartFlags partOf(ByteView packet)
{
    return PartFlags::fromInt(packet.data()[HeaderSize]);
}

} // namespace muster::wire
