#include "Jwt.h"

#ifdef MUSTER_HAS_TICKETS
#include <QJsonDocument>
#include <QRegularExpression>
#include <QScopedPointer>

#include <jwt.h>
#include <openssl/err.h>
#include <openssl/pem.h>

#include <memory>
#endif

namespace muster::tickets {

#ifdef MUSTER_HAS_TICKETS

namespace {

using namespace Qt::StringLiterals;

template <auto Free>
struct Freeing {
    void operator()(auto *pointer) const { Free(pointer); }
};
using Token = std::unique_ptr<jwt_t, Freeing<jwt_free>>;
using PublicKey = std::unique_ptr<EVP_PKEY, Freeing<EVP_PKEY_free>>;
using CString = QScopedPointer<char, QScopedPointerPodDeleter>;

const unsigned char *unsignedData(const QByteArray &bytes)
{
    return reinterpret_cast<const unsigned char *>(bytes.constData());
}

/// Without a key the signature is not looked at.
Token decode(const QByteArray &text, const QByteArray &key = {})
{
    jwt_t *token = nullptr;
    const int error =
        jwt_decode(&token, text.constData(), key.isEmpty() ? nullptr : unsignedData(key), int(key.size()));
    // OpenSSL would blame an error left in this thread's queue on the next TLS link to be read.
    ERR_clear_error();
    return Token(error == 0 ? token : nullptr);
}

PublicKey readPublicKey(const QByteArray &pem)
{
    const std::unique_ptr<BIO, Freeing<BIO_free>> input(BIO_new_mem_buf(pem.constData(), int(pem.size())));
    PublicKey key(PEM_read_bio_PUBKEY(input.get(), nullptr, nullptr, nullptr));
    ERR_clear_error();
    return key;
}

bool isOnCurveP256(const EVP_PKEY *key)
{
    QByteArray curve(64, '\0');
    EVP_PKEY_get_group_name(key, curve.data(), curve.size(), nullptr);
    return qstrcmp(curve.constData(), SN_X9_62_prime256v1) == 0;
}

} // namespace

Result<Key> Key::fromSecret(const QByteArray &secret)
{
    if (secret.isEmpty())
        return Failure{u"The secret is empty"_s};
    // Anyone could sign with a public key that was taken for a secret.
    if (secret.contains("-----BEGIN "))
        return Failure{u"This is a PEM key, not a secret"_s};
    return Key("HS256", secret);
}

Result<Key> Key::fromPublicPem(const QByteArray &pem)
{
    if (pem.contains("PRIVATE KEY-----"))
        return Failure{u"This is a private key; `openssl pkey -pubout` writes its public half"_s};
    const PublicKey key = readPublicKey(pem);
    if (!key)
        return Failure{u"This is not a PEM public key (-----BEGIN PUBLIC KEY-----)"_s};
    if (EVP_PKEY_base_id(key.get()) == EVP_PKEY_RSA && EVP_PKEY_bits(key.get()) >= 2048)
        return Key("RS256", pem);
    if (isOnCurveP256(key.get()))
        return Key("ES256", pem);
    return Failure{u"The key must be RSA of 2048 bits or more, or on the curve P-256"_s};
}

Result<QJsonObject> Key::verify(const QString &token) const
{
    static const QRegularExpression shape(uR"(^[\w-]+\.[\w-]+\.[\w-]*\z)"_s);
    const QByteArray text = token.toLatin1();
    const Token unverified = shape.match(token).hasMatch() ? decode(text) : nullptr;
    if (!unverified)
        return Failure{u"The ticket is not a JWT"_s};
    // Left alone, libjwt uses whichever algorithm the token names.
    if (qstrcmp(jwt_get_header(unverified.get(), "alg"), m_algorithm) != 0)
        return Failure{u"The ticket is not signed with %1"_s.arg(algorithm())};
    const Token verified = decode(text, m_bytes);
    if (!verified)
        return Failure{u"The ticket's signature is wrong"_s};
    return QJsonDocument::fromJson(CString(jwt_get_grants_json(verified.get(), nullptr)).data()).object();
}

Result<QString> Key::sign(const QJsonObject &claims) const
{
    jwt_t *created = nullptr;
    const Token token(jwt_new(&created) == 0 ? created : nullptr);
    const bool isReady =
        token && jwt_add_grants_json(token.get(), QJsonDocument(claims).toJson().constData()) == 0
        && jwt_set_alg(token.get(), jwt_str_alg(m_algorithm), unsignedData(m_bytes), int(m_bytes.size()))
               == 0;
    const CString text(isReady ? jwt_encode_str(token.get()) : nullptr);
    if (!text)
        return Failure{u"The ticket cannot be signed with this key"_s};
    return QString::fromLatin1(text.data());
}

#else

Result<Key> Key::fromSecret(const QByteArray &)
{
    return Failure{QStringLiteral(MUSTER_LACKS_TICKETS)};
}

Result<Key> Key::fromPublicPem(const QByteArray &)
{
    return Failure{QStringLiteral(MUSTER_LACKS_TICKETS)};
}

Result<QJsonObject> Key::verify(const QString &) const
{
    return Failure{QStringLiteral(MUSTER_LACKS_TICKETS)};
}

Result<QString> Key::sign(const QJsonObject &) const
{
    return Failure{QStringLiteral(MUSTER_LACKS_TICKETS)};
}

#endif

} // namespace muster::tickets
