#pragma once

#include "ui/Theme.h"
#include "wire/Ids.h"

// Values as both windows show them: rounded for reading at a glance, in the user's locale.

namespace muster::ui {

/// `12,345`
QString countText(qint64 count);

/// `999 B`, `1.5 KiB`
QString bytesText(qint64 bytes);

/// `42 s`, `5 min 3 s`, `2 h 5 min`, `3 d 2 h`
QString elapsedText(qint64 milliseconds);

/// `0.25 ms`, `120 ms`, or a dash for a negative value.
QString roundTripText(qint64 microseconds);

/// Counts from 1; a dash for a spectator.
QString seatText(quint16 seat);

/// `Host, ready`, `Spectator`, or nothing.
QString marksText(quint16 seat, MemberFlags flags);
Tone marksTone(MemberFlags flags);

/// `Public`, `Private, password, late join`
QString accessText(RoomFlags flags);

} // namespace muster::ui
