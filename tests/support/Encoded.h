#pragma once

#include "text/Text.h"
#include "wire/Codec.h"

namespace muster {

QByteArray bytesOf(const wire::Record auto &...packets)
{
    return wire::encode<QByteArray>(packets...);
}

} // namespace muster
