#pragma once

#include <QByteArrayView>
#include <QList>
#include <QtEndian>

// A packet is a struct with a `type`, a `packetName` and one `fields` function that hands each field to a
// visitor in wire order. That one list drives measuring, encoding and decoding.
//
//   integer, enum   big-endian, WidthOf bytes      QString      u16 length + UTF-8
//   bool, QFlags    u8                             QByteArray   u16 length + bytes
//   QList<T>        u16 count + items              Rest, Tail   to the packet's end
//   std::optional   written only when set

namespace muster::wire {

enum class PacketType : quint16 {};

inline constexpr qsizetype HeaderSize = 4;
inline constexpr qsizetype MaxPacketSize = 0xFFFF;

/// Counted packets are kept until acknowledged and replayed after a resume.
constexpr bool isCounted(PacketType type)
{
    return type >= PacketType{0x0100};
}

/// A visitor's third argument.
enum FieldTraits {
    Required = 0,
    Optional = 1, ///< The body may stop before this field, which then keeps its default.
    Secret = 2,   ///< Never shown to people.
    OptionalSecret = Optional | Secret,
};

/// The bytes up to the packet's end. Borrowed, so that relaying copies nothing.
struct Rest {
    QByteArrayView bytes;
};

/// Items up to the packet's end, without a count.
template <typename T>
struct Tail {
    QList<T> items;
};

/// One whole packet, header included. Borrows its bytes.
struct Frame {
    PacketType type{};
    QByteArrayView bytes;

    QByteArrayView body() const { return bytes.sliced(HeaderSize); }
};

/// The packet whose header is at `start`, as long as that header claims. For bytes from outside, use
/// PacketReader.
inline Frame frameAt(const char *start)
{
    return {PacketType{qFromBigEndian<quint16>(start + sizeof(quint16))},
            {start, qFromBigEndian<quint16>(start)}};
}

} // namespace muster::wire
