#pragma once

#include <QLoggingCategory>

namespace muster {

Q_DECLARE_LOGGING_CATEGORY(lcAdmin)
Q_DECLARE_LOGGING_CATEGORY(lcCluster)
Q_DECLARE_LOGGING_CATEGORY(lcSession)

} // namespace muster
