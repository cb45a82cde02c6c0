#pragma once

#ifndef Q_MOC_RUN
#include <muster/Codes.h>
#endif

#include <QFlags>
#include <QObject>

namespace muster {
Q_NAMESPACE

Q_ENUM_NS(CloseReason)
Q_ENUM_NS(ErrorCode)

Q_DECLARE_FLAGS(WatchFlags, WatchFlag)
Q_DECLARE_OPERATORS_FOR_FLAGS(WatchFlags)
Q_FLAG_NS(WatchFlags)

} // namespace muster

// moc adds another header's enums to a namespace only if it meets them after this header's part of it.
#ifdef Q_MOC_RUN
#include <muster/Codes.h>
#endif
