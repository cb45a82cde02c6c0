#pragma once

#include <QString>

namespace muster {

/// Six characters without look-alikes, chosen by `randomBits`.
QString makeRoomCode(quint64 randomBits);

/// A code as typed, in the form makeRoomCode() gives: upper case, without spaces and dashes.
QString normalizedRoomCode(QString typed);

} // namespace muster
