#pragma once

#include <QtGlobal>

namespace muster::cli {

/// Whether a window can be opened. QApplication aborts where none can.
bool hasDisplay();

/// Raises the limit on open descriptors as far as this user may, and returns it.
qint64 raiseDescriptorLimit();

} // namespace muster::cli
