#pragma once

#include <QString>

namespace muster {

/// Six characters without look-alikes, chosen by `randomBits`.
QString makeRoomCode(quint64 randomBits);

/// A code as typed, on any keyboard or pasted from a chat, in the form that makeRoomCode() gives.
QString normalizedRoomCode(QString typed);

} // namespace muster
