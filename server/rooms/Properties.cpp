#include "Properties.h"

#include "wire/RoomRequests.h"

namespace muster {

Properties::Outcome Properties::set(const QString &key, const QByteArray &value)
{
    const qsizetype keyBytes = key.toUtf8().size();
    const auto cost = [keyBytes](const QByteArray &bytes) {
        return bytes.isEmpty() ? 0 : keyBytes + bytes.size();
    };
    const QByteArray old = m_values.value(key);
    const qsizetype growth = cost(value) - cost(old);
    if (keyBytes > wire::MaxLabelBytes || growth > m_bytesLeft)
        return Outcome::TooLarge;
    if (value == old)
        return Outcome::Unchanged;

    m_bytesLeft -= growth;
    if (value.isEmpty())
        m_values.remove(key);
    else
        m_values.insert(key, value);
    return Outcome::Changed;
}

} // namespace muster
