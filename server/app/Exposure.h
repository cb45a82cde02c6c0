#pragma once

#include "ServerSettings.h"

namespace muster {

/// One sentence on the listeners that other machines can reach with neither TLS nor a ticket; or nothing.
QString exposureWarning(const QStringList &urls, const ServerSettings &settings);

} // namespace muster
