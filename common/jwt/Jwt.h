#pragma once

#include "util/Result.h"

#include <QJsonObject>

namespace muster::tickets {

/// A key and the one algorithm it is good for. In a build without libjwt none can be made.
class Key
{
public:
    /// HS256.
    static Result<Key> fromSecret(const QByteArray &secret);

    /// RS256 or ES256, by the kind of key. It can verify but not sign.
    static Result<Key> fromPublicPem(const QByteArray &pem);

    QString algorithm() const { return QString::fromLatin1(m_algorithm); }

    /// The claims of a token that was signed with this key and algorithm. They are not examined.
    Result<QJsonObject> verify(const QString &token) const;

    Result<QString> sign(const QJsonObject &claims) const;

private:
    Key(const char *algorithm, QByteArray bytes) : m_algorithm(algorithm), m_bytes(std::move(bytes)) {}

    const char *m_algorithm;
    QByteArray m_bytes;
};

} // namespace muster::tickets
