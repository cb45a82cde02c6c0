#pragma once

#include "Settings.h"

namespace muster {

/// Stores each key of a TOML file in the setting of that name. A failure names file, line and key.
std::optional<Failure> readConfigFile(const QString &path, const QList<Setting> &settings);

} // namespace muster
