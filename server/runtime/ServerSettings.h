#pragma once

#include "Limits.h"
#include "util/Endpoint.h"

#include <QList>

namespace muster {

struct ServerSettings {
    QList<Endpoint> listen{Endpoint()};
    Limits limits;
    bool portable = false; ///< Qt's own event dispatcher and QTcpSocket, even on Linux.
};

} // namespace muster
