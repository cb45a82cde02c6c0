#pragma once

#include "Settings.h"

namespace muster {

/// A configuration file that explains every key and sets none.
QString sampleConfig(const QList<Setting> &settings);

} // namespace muster
