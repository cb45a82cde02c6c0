#include "Ctl.h"
#include "Mint.h"
#include "Peer.h"
#include "Refusal.h"
#include "TicketRules.h"

#include <QJsonDocument>
#include <QMessageAuthenticationCode>

#include <openssl/err.h>

using namespace muster;
using namespace muster::test;
using namespace muster::tickets;
using namespace muster::wire;

namespace {

const QByteArray TheSecret = "0123456789abcdef0123456789abcdef";
const QByteArray GoodClaims = "{'sub':'u1','exp':4102444800}";

/// JSON with single quotes, for legibility.
QByteArray json(QByteArray text)
{
    return text.replace('\'', '"');
}

QByteArray base64(const QByteArray &bytes)
{
    return bytes.toBase64(QByteArray::Base64UrlEncoding | QByteArray::OmitTrailingEquals);
}

/// Signs without libjwt.
QString signedWith(const QByteArray &secret, const QByteArray &claims,
                   const QByteArray &header = "{'alg':'HS256'}",
                   QCryptographicHash::Algorithm hash = QCryptographicHash::Sha256)
{
    const QByteArray body = base64(json(header)) + '.' + base64(json(claims));
    return body + '.' + base64(QMessageAuthenticationCode::hash(body, secret, hash));
}

QByteArray sample(const QString &name)
{
    QFile file(QFINDTESTDATA("ticket-samples.json"));
    if (!file.open(QIODevice::ReadOnly))
        qFatal("The samples are missing");
    return QJsonDocument::fromJson(file.readAll())[name].toString().toUtf8();
}

TicketCheck checkFor(const QString &keyName)
{
    return checkWith(
        *(keyName == "secret" ? Key::fromSecret(TheSecret) : Key::fromPublicPem(sample(keyName))));
}

} // namespace

class TicketsTest : public QObject
{
    Q_OBJECT

    Folder m_folder;

private slots:
    void claimsAreJudged_data()
    {
        QTest::addColumn<QString>("problem");
        QTest::newRow("{'sub':'a','exp':1001}") << "";
        QTest::newRow("{'sub':'a','exp':1000.5,'name':null}") << "";
        QTest::newRow("{'sub':'a','exp':2000,'nbf':1005}") << "";
        QTest::newRow("{'sub':'a','exp':2000,'nbf':1006}") << "The ticket is not valid yet";
        QTest::newRow("{'sub':'a','exp':2000,'nbf':'3000'}") << "The ticket's nbf claim is not a number";
        QTest::newRow("{'sub':'a','exp':1000}") << "The ticket has expired";
        QTest::newRow("{'sub':'a','exp':0}") << "The ticket has expired";
        QTest::newRow("{'sub':'a'}") << "The ticket needs an exp claim that is a number";
        QTest::newRow("{'sub':'a','exp':'2000'}") << "The ticket needs an exp claim that is a number";
        QTest::newRow("{'exp':2000}") << "The ticket needs a sub claim that is a string";
        QTest::newRow("{'sub':'','exp':2000}") << "The ticket needs a sub claim that is a string";
        QTest::newRow("{'sub':7,'exp':2000}") << "The ticket needs a sub claim that is a string";
        QTest::newRow("{'sub':'a','exp':2000,'name':7}") << "The ticket's name claim is not a string";
    }
    void claimsAreJudged()
    {
        QFETCH(QString, problem);
        const QJsonObject claims = QJsonDocument::fromJson(json(QTest::currentDataTag())).object();
        QCOMPARE(identify(claims, 1000).problem(), problem);
    }

    void theKeyFixesTheAlgorithm_data()
    {
        QTest::addColumn<QString>("key");
        QTest::addColumn<QString>("ticket");
        QTest::addColumn<QString>("problem");
        const auto row = [](const char *name, const QString &key, const QString &ticket,
                            const QString &problem) { QTest::newRow(name) << key << ticket << problem; };
        const QString bare = base64(json("{'alg':'none'}")) + '.' + base64(json(GoodClaims)) + '.';
        row("HS256", "secret", signedWith(TheSecret, GoodClaims), "");
        row("pasted", "secret", ' ' + signedWith(TheSecret, GoodClaims) + "\r\n", "");
        row("RS256", "rsa", sample("RS256"), "");
        row("ES256", "ec", sample("ES256"), "");
        row("other secret", "secret", signedWith("other", GoodClaims), "The ticket's signature is wrong");
        row("other key", "ec-other", sample("ES256"), "The ticket's signature is wrong");
        row("none", "secret", bare, "The ticket is not signed with HS256");
        row("HS512", "secret",
            signedWith(TheSecret, GoodClaims, "{'alg':'HS512'}", QCryptographicHash::Sha512),
            "The ticket is not signed with HS256");
        row("RS512", "rsa", sample("RS512"), "The ticket is not signed with RS256");
        row("RS256 for ES256", "ec", sample("RS256"), "The ticket is not signed with ES256");
        row("public key as secret", "rsa", signedWith(sample("rsa"), GoodClaims),
            "The ticket is not signed with RS256");
        row("no algorithm", "secret", signedWith(TheSecret, GoodClaims, "{}"), "The ticket is not a JWT");
        row("words", "secret", "let me in", "The ticket is not a JWT");
        row("a tail", "secret", signedWith(TheSecret, GoodClaims) + QChar(0) + 'x',
            "The ticket is not a JWT");
    }
    void theKeyFixesTheAlgorithm()
    {
        QFETCH(QString, key);
        QFETCH(QString, ticket);
        QFETCH(QString, problem);
        const Result<Identity> identity = checkFor(key)(ticket);
        QCOMPARE(identity.problem(), problem);
        if (identity)
            QCOMPARE(identity->subject, "u1");
    }

    void aTicketCutShortIsRefused()
    {
        const QList<std::pair<QString, QString>> tickets{
            {"secret", signedWith(TheSecret, GoodClaims)}, {"rsa", sample("RS256")}, {"ec", sample("ES256")}};
        for (const auto &[key, ticket] : tickets) {
            const TicketCheck check = checkFor(key);
            for (qsizetype length = 0; length < ticket.size(); ++length)
                QVERIFY2(!check(ticket.first(length)), qPrintable(ticket.first(length)));
        }
    }

    void aBadTicketLeavesNoErrorForTlsLinksToFind()
    {
        QVERIFY(!checkFor("rsa")(sample("RS256").chopped(4) + "AAAA"));
        QCOMPARE(ERR_peek_error(), 0UL);
    }

    void aMintedTicketLastsItsLifetime()
    {
        const qint64 before = QDateTime::currentSecsSinceEpoch();
        const QJsonObject claims = *Key::fromSecret(TheSecret)->verify(*mint(TheSecret, "u1", "", 1h));
        QVERIFY(!identify(claims, before + 3599)->name);
        QVERIFY(!identify(claims, QDateTime::currentSecsSinceEpoch() + 3600));
    }

    void theServerAdmitsByTicket_data()
    {
        QTest::addColumn<QString>("option");
        QTest::addColumn<QByteArray>("file");
        QTest::addColumn<QString>("ticket");
        const QString minted = *mint(TheSecret, "u1", "Zoë", 1h);
        QTest::newRow("secret") << "--ticket-secret-file" << TheSecret + '\n' << minted;
        QTest::newRow("secret from Windows") << "--ticket-secret-file"
                                             << "\xEF\xBB\xBF" + TheSecret + "\r\n\r\n"
                                             << minted;
        QTest::newRow("RSA") << "--ticket-key-file" << sample("rsa") << QString(sample("RS256"));
        QTest::newRow("EC from Windows")
            << "--ticket-key-file" << sample("ec").replace("\n", "\r\n") << QString(sample("ES256"));
    }
    void theServerAdmitsByTicket()
    {
        QFETCH(QString, option);
        QFETCH(QByteArray, file);
        QFETCH(QString, ticket);
        ServerProcess server({option, m_folder.save("key", file)});
        for (const QString &bad : {QString(), ticket.chopped(4) + "AAAA"}) {
            Peer stranger(server.port());
            stranger.send(Hello{.ticket = bad});
            QCOMPARE(stranger.await<Goodbye>().reason, CloseReason::Unauthorized);
        }

        Peer first(server.port());
        first.send(Hello{.name = "Mallory", .ticket = ticket});
        first.await<HelloAck>();
        Peer second(server.port());
        second.send(Hello{.ticket = ticket});
        const QByteArray token = second.await<HelloAck>().token;
        QCOMPARE(first.await<Goodbye>().reason, CloseReason::Replaced);
        QTRY_VERIFY(server.log().contains("\"Zoë\" left: Replaced"));

        Peer resumer(server.port());
        resumer.send(Hello{.token = token});
        QCOMPARE(resumer.await<HelloAck>().version, 2);
        QVERIFY(!server.log().contains(ticket.first(ticket.size() - 4)));
    }

    void anUnfitKeyIsNamed()
    {
        const auto with = [this](const QString &kind, const QByteArray &content) {
            return QStringList{"--ticket-" + kind + "-file", m_folder.save(kind, content)};
        };
        QVERIFY(refusesToStart(with("secret", "\n"), 1, "secret\" is empty"));
        QVERIFY(refusesToStart(with("secret", sample("rsa")), 1, "a PEM key, not a secret"));
        QVERIFY(refusesToStart(with("key", TheSecret), 1, "not a PEM public key"));
        QVERIFY(refusesToStart(with("key", sample("ec").replace("PUBLIC", "PRIVATE")), 1, "a private key"));
        for (const char *name : {"rsa-1024", "ec-k1", "ed25519"})
            QVERIFY(refusesToStart(with("key", sample(name)), 1, "2048 bits or more, or on the curve P-256"));
        QVERIFY(refusesToStart(with("secret", TheSecret) + with("key", sample("ec")), 2, "not both"));
        QVERIFY(refusesToStart({"--ticket-secret-file", ""}, 2, "the file name is empty"));

        ServerProcess server(with("secret", "short"));
        QTRY_VERIFY(server.log().contains("secret is under 32 bytes"));
    }
};

QTEST_GUILESS_MAIN(TicketsTest)
#include "TicketsTest.moc"
