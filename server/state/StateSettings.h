#pragma once

#include <QString>

namespace muster {

struct StateSettings {
    QString path;       ///< Without one, the state ends with the process.
    bool syncs = false; ///< Each commit waits for the disk.
};

} // namespace muster
