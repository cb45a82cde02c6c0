#include "wire/Codec.h"

#include <QStringDecoder>

namespace muster::wire {

void FieldReader::get(QString &text)
{
    // A leading U+FEFF is part of the user's text, not a byte order mark to drop.
    QStringDecoder utf8(QStringDecoder::Utf8,
                        QStringDecoder::Flag::Stateless | QStringDecoder::Flag::ConvertInitialBom);
    text = utf8(take(next<quint16>()));
    m_failed = m_failed || utf8.hasError();
}

} // namespace muster::wire
