#include "Mint.h"

#include "Jwt.h"

#include <QDateTime>

namespace muster::tickets {

using namespace Qt::StringLiterals;

Result<QString> mint(const QByteArrayList &secret, const QString &subject, const QString &name,
                     Duration lifetime)
{
    const Result<Key> key = Key::fromSecret(secret);
    if (!key)
        return Failure{key.problem()};
    if (subject.isEmpty())
        return Failure{u"A ticket needs a subject"_s};
    const auto seconds = qint64(std::chrono::ceil<std::chrono::seconds>(lifetime).count());
    QJsonObject claims{{u"sub"_s, subject}, {u"exp"_s, QDateTime::currentSecsSinceEpoch() + seconds}};
    if (!name.isEmpty())
        claims.insert(u"name", name);
    return key->sign(claims);
}

} // namespace muster::tickets
