#pragma once

#include <cstdint>
#include <initializer_list>
#include <type_traits>

namespace muster {

/// A set of up to eight bits of an enum, spelt as in QFlags.
template <typename Flag>
class Flags
{
public:
    constexpr Flags() = default;
    constexpr Flags(Flag flag) : m_bits(std::uint8_t(flag)) {}
    constexpr Flags(std::initializer_list<Flag> flags)
    {
        for (const Flag flag : flags)
            setFlag(flag);
    }

    /// From a QFlags of the same enum.
    template <typename Other>
    requires std::is_same_v<typename Other::enum_type, Flag>
    constexpr Flags(Other flags) : m_bits(std::uint8_t(flags.toInt())) {}

    static constexpr Flags fromInt(std::uint8_t bits) { return Flag(bits); }
    constexpr std::uint8_t toInt() const { return m_bits; }

    constexpr bool testFlag(Flag flag) const { return testAnyFlags(flag); }
    constexpr bool testAnyFlags(Flags flags) const { return (m_bits & flags.m_bits) != 0; }
    constexpr Flags &setFlag(Flag flag, bool on = true)
    {
        m_bits = on ? m_bits | std::uint8_t(flag) : m_bits & ~std::uint8_t(flag);
        return *this;
    }

    constexpr Flags operator&(Flags mask) const { return fromInt(m_bits & mask.m_bits); }
    bool operator==(const Flags &) const = default;

private:
    std::uint8_t m_bits = 0;
};

} // namespace muster
