#pragma once

#include "RemoteKey.h"
#include "text/Result.h"

#include <compare>

namespace muster {

/// One IP address, or a CIDR range. IPv4 has one form, as in RemoteKey.
class AddressRange
{
public:
    /// Reads `10.0.0.7`, `10.0.0.0/8`, `2001:db8::/32`, or an address as a log shows it, with brackets and a
    /// port. Forms that programs read differently, such as `10.1` and `010.0.0.1`, are refused.
    static Result<AddressRange> parse(const QString &typed);

    /// The addresses that share the first `bits` of 128 with `remote`.
    AddressRange(const RemoteKey &remote, int bits);

    int bits() const { return m_bits; }
    bool contains(const RemoteKey &remote) const { return AddressRange(remote, m_bits) == *this; }
    bool contains(const AddressRange &other) const;
    QString toString() const;

    auto operator<=>(const AddressRange &) const = default; // NOLINT(modernize-use-nullptr): it is mistaken.

private:
    std::array<quint8, 16> m_first;
    int m_bits;
};

} // namespace muster
