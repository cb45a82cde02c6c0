#include "plots/Scale.h"

#include "ui/Format.h"

#include <QLocale>

#include <cmath>

namespace muster::monitor {
namespace {

using namespace Qt::StringLiterals;

constexpr int MaxSteps = 4;

/// The largest power of `base` that is at most `value`.
double powerBelow(double value, double base)
{
    double power = 1;
    while (power * base <= value)
        power *= base;
    return power;
}

/// The next of 1, 2, 5, 10, 20…
double roundUp(double value)
{
    const double decade = powerBelow(value, 10);
    for (const double factor : {1, 2, 5}) {
        if (factor * decade >= value)
            return factor * decade;
    }
    return 10 * decade;
}

QString scaledText(double value, double base, const QStringList &units)
{
    qsizetype unit = 0;
    for (; value >= base && unit + 1 < units.size(); ++unit)
        value /= base;
    const double rounded = value < 100 ? std::round(value * 10) / 10 : std::round(value);
    return QLocale().toString(rounded, 'f', QLocale::FloatingPointShortest) + u' ' + units[unit];
}

} // namespace

QString valueText(double value, Unit unit)
{
    switch (unit) {
    case Unit::Count:
        break;
    case Unit::PerSecond:
        return ui::countText(qRound64(value)) + u"/s"_s;
    case Unit::BytesPerSecond:
        return scaledText(std::round(value), 1024, {u"B/s"_s, u"KiB/s"_s, u"MiB/s"_s, u"GiB/s"_s});
    case Unit::Microseconds:
        return scaledText(std::round(value), 1000, {u"µs"_s, u"ms"_s, u"s"_s});
    }
    return ui::countText(qRound64(value));
}

Scale Scale::fitting(double largest, Unit unit)
{
    const double least = std::max(largest / MaxSteps, 1.0);
    const double prefix = unit == Unit::BytesPerSecond ? powerBelow(least, 1024) : 1;
    double step = roundUp(least / prefix) * prefix;
    if (unit == Unit::BytesPerSecond && step >= 200 * prefix) // So that a tick falls on the next prefix.
        step = std::exp2(std::ceil(std::log2(least)));
    return {step, std::max(int(std::ceil(largest / step)), 2)};
}

} // namespace muster::monitor
