#include "LogCategories.h"

namespace muster {

Q_LOGGING_CATEGORY(lcAdmin, "muster.admin", QtInfoMsg)
Q_LOGGING_CATEGORY(lcCluster, "muster.cluster", QtInfoMsg)
Q_LOGGING_CATEGORY(lcSession, "muster.session", QtInfoMsg)

} // namespace muster
