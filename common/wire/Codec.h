#pragma once

#include "wire/Fields.h"

#include <muster/Types.h>

#include <QByteArray>
#include <QFlags>
#include <QString>
#include <QtEndian>

#include <algorithm>
#include <optional>
#include <variant>

namespace muster::wire {

template <typename T>
concept Scalar = (std::is_integral_v<T> && !std::is_same_v<T, bool>) || std::is_enum_v<T>;

/// A packet or a list item: a struct with a `fields` function.
template <typename T>
concept Record = std::is_class_v<T> && std::is_aggregate_v<T>;

template <typename T>
inline constexpr int WidthOf = sizeof(T);
template <>
inline constexpr int WidthOf<CloseReason> = 2;
template <>
inline constexpr int WidthOf<ErrorCode> = 2;

template <Scalar T>
using Bits = typename QIntegerForSize<WidthOf<T>>::Unsigned;

/// Turns fields into bytes and hands them to `Sink`, a callable taking QByteArrayView.
template <typename Sink>
class FieldWriter
{
public:
    explicit FieldWriter(Sink sink) : m_sink(sink) {}

    void operator()(const char * /*name*/, const auto &value, FieldTraits /*traits*/ = Required)
    {
        put(value);
    }

    template <Scalar T>
    void put(T value)
    {
        const Bits<T> bits = qToBigEndian(static_cast<Bits<T>>(value));
        m_sink(QByteArrayView(reinterpret_cast<const char *>(&bits), sizeof bits));
    }
    void put(bool value) { put(quint8(value)); }
    template <typename Flag>
    void put(QFlags<Flag> flags)
    {
        put(quint8(flags.toInt()));
    }
    void put(const QString &text) { put(text.toUtf8()); }
    void put(const QByteArray &bytes)
    {
        put(quint16(bytes.size()));
        m_sink(bytes);
    }
    void put(const Rest &rest) { m_sink(rest.bytes); }
    template <typename T>
    void put(const QList<T> &items)
    {
        put(quint16(items.size()));
        put(Tail<T>{items});
    }
    template <typename T>
    void put(const Tail<T> &tail)
    {
        for (const T &item : tail.items)
            put(item);
    }
    template <typename T>
    void put(const std::optional<T> &value)
    {
        if (value)
            put(*value);
    }
    template <Record T>
    void put(const T &record)
    {
        T::fields(record, *this);
    }

private:
    Sink m_sink;
};

/// Fills fields from a body. Never reads past its end, and never reserves what a count merely claims.
class FieldReader
{
public:
    explicit FieldReader(QByteArrayView body) : m_left(body) {}

    bool failed() const { return m_failed; }

    void operator()(const char * /*name*/, auto &value, FieldTraits traits = Required)
    {
        if (!(traits & Optional) || !m_left.isEmpty())
            get(value);
    }

private:
    template <Scalar T>
    void get(T &value)
    {
        if (const QByteArrayView bytes = take(WidthOf<T>); !m_failed)
            value = static_cast<T>(qFromBigEndian<Bits<T>>(bytes.data()));
    }
    void get(bool &value) { value = next<quint8>() != 0; }
    template <typename Flag>
    void get(QFlags<Flag> &flags)
    {
        flags = QFlags<Flag>::fromInt(next<quint8>());
    }
    void get(QString &text);
    void get(QByteArray &bytes) { bytes = take(next<quint16>()).toByteArray(); }
    void get(Rest &rest) { rest.bytes = take(m_left.size()); }
    template <typename T>
    void get(QList<T> &items)
    {
        for (auto count = next<quint16>(); count > 0 && !m_failed; --count)
            items.append(next<T>());
    }
    template <typename T>
    void get(Tail<T> &tail)
    {
        while (!m_left.isEmpty() && !m_failed)
            tail.items.append(next<T>());
    }
    template <typename T>
    void get(std::optional<T> &value)
    {
        value = next<T>();
    }
    template <Record T>
    void get(T &record)
    {
        T::fields(record, *this);
    }

    template <typename T>
    T next()
    {
        T value{};
        get(value);
        return value;
    }

    QByteArrayView take(qsizetype size)
    {
        m_failed = m_failed || size > m_left.size();
        if (m_failed)
            return {};
        const QByteArrayView taken = m_left.first(size);
        m_left = m_left.sliced(size);
        return taken;
    }

    QByteArrayView m_left;
    bool m_failed = false;
};

/// The packet's size on the wire, header included. May exceed MaxPacketSize.
qsizetype encodedSize(const Record auto &packet)
{
    qsizetype size = HeaderSize;
    FieldWriter([&size](QByteArrayView bytes) { size += bytes.size(); }).put(packet);
    return size;
}

/// Replaces the content of `buffer`, reusing its memory. The packet must fit MaxPacketSize.
template <Record Packet>
void encodeInto(QByteArray &buffer, const Packet &packet)
{
    buffer.resize(encodedSize(packet));
    Q_ASSERT(buffer.size() <= MaxPacketSize);
    char *end = buffer.data();
    FieldWriter writer([&end](QByteArrayView bytes) { end = std::copy_n(bytes.data(), bytes.size(), end); });
    writer.put(quint16(buffer.size()));
    writer.put(Packet::type);
    writer.put(packet);
}

QByteArray encode(const Record auto &packet)
{
    QByteArray buffer;
    encodeInto(buffer, packet);
    return buffer;
}

/// Nothing if the body is cut inside a field or a text is not UTF-8. Bytes after the last field are ignored.
template <Record Packet>
std::optional<Packet> decode(QByteArrayView body)
{
    Packet packet;
    FieldReader reader(body);
    Packet::fields(packet, reader);
    return reader.failed() ? std::nullopt : std::optional(std::move(packet));
}

/// Whether an alternative of the variant `Packets` has this type.
template <typename Packets>
constexpr bool hasType(PacketType type)
{
    return [type]<typename... Packet>(const std::variant<Packet...> *) {
        return ((type == Packet::type) || ...);
    }(static_cast<const Packets *>(nullptr));
}

enum class Dispatch { Handled, UnknownType, Malformed };

/// Decodes `frame` as whichever alternative of the variant `Packets` has its type, and calls `handle` with
/// it.
template <typename Packets, std::size_t Index = 0>
Dispatch dispatch(const Frame &frame, auto &&handle)
{
    if constexpr (Index == std::variant_size_v<Packets>) {
        return Dispatch::UnknownType;
    } else {
        using Packet = std::variant_alternative_t<Index, Packets>;
        if (frame.type != Packet::type)
            return dispatch<Packets, Index + 1>(frame, handle);
        const std::optional<Packet> packet = decode<Packet>(frame.body());
        if (!packet)
            return Dispatch::Malformed;
        handle(*packet);
        return Dispatch::Handled;
    }
}

} // namespace muster::wire
