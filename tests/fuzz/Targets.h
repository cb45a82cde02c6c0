#pragma once

#include <QByteArrayList>

#include <array>

namespace muster::fuzz {

struct Target {
    const char *name;
    void (*run)(QByteArrayView input); ///< Takes any bytes, and aborts if a promise is broken.
    QByteArrayList (*seeds)();
};

extern const Target Reader, Codec, ServerCore, ClientSide, Admin;

inline constexpr std::array Targets{&Reader, &Codec, &ServerCore, &ClientSide, &Admin};

} // namespace muster::fuzz
