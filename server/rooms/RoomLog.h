#pragma once

#include <QLoggingCategory>

namespace muster {

/// Where mistakes of a game's room logic are logged.
inline const QLoggingCategory &lcRoom()
{
    static const QLoggingCategory category("muster.room", QtInfoMsg);
    return category;
}

} // namespace muster
