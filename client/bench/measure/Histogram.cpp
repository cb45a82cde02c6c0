#include "measure/Histogram.h"

#include <bit>
#include <cmath>

namespace muster::bench {
namespace {

// A bucket is a number of nanoseconds cut to its leading bits, and how far they were shifted.
constexpr int LeadingBits = 8;
constexpr quint64 BucketsForEachShift = 1 << LeadingBits;

Duration upperBoundOf(quint64 bucket)
{
    return std::chrono::nanoseconds(((bucket % BucketsForEachShift + 1) << bucket / BucketsForEachShift) - 1);
}

} // namespace

Histogram::Histogram() : m_buckets((64 - LeadingBits) * BucketsForEachShift) {}

void Histogram::add(Duration duration)
{
    const quint64 nanoseconds = qMax<qint64>(duration / 1ns, 0);
    const quint64 shift = std::bit_width(nanoseconds >> LeadingBits);
    ++m_buckets[shift * BucketsForEachShift + (nanoseconds >> shift)];
    ++m_count;
}

Duration Histogram::percentile(double share) const
{
    auto wanted = qint64(std::ceil(share * double(m_count)));
    quint64 bucket = 0;
    while ((wanted -= m_buckets[bucket]) > 0)
        ++bucket;
    return upperBoundOf(bucket);
}

} // namespace muster::bench
