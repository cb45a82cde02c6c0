#pragma once

#include <QtGlobal>

#include <functional>

namespace muster {

/// 64 random bits a call: unpredictable in a real server, seeded in tests.
using Random = std::function<quint64()>;

} // namespace muster
