#pragma once

#include "Bus.h"
#include "ClusterSettings.h"
#include "text/Result.h"

#include <functional>
#include <memory>

namespace muster {

/// Connects to NATS, waiting a few seconds at most for each broker, and from then on reconnects by itself for
/// ever. `receive` is called on other threads, and never after the bus is destroyed.
Result<std::unique_ptr<cluster::Bus>> connectToNats(const ClusterSettings &settings,
                                                    std::function<void(QByteArray)> receive);

} // namespace muster
