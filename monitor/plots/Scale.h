#pragma once

#include <QString>

namespace muster::monitor {

enum class Unit : quint8 { Count, PerSecond, BytesPerSecond, Microseconds };

/// `1,250`, `40/s`, `1.5 KiB/s`, `2.5 ms`
QString valueText(double value, Unit unit);

/// An axis from 0 to top(), with a tick at each of a few round values.
struct Scale {
    /// The smallest that holds `largest`.
    static Scale fitting(double largest, Unit unit);

    double top() const { return step * steps; }

    double step = 1;
    int steps = 1;
};

} // namespace muster::monitor
