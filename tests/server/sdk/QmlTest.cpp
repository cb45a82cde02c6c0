#include "Suite.h"

#include <muster/Client.h>
#include <muster/Server.h>

#include <QQmlComponent>
#include <QQmlEngine>

class QmlTest : public QObject
{
    Q_OBJECT

private slots:
    void aGameInQmlHostsJoinsAndPlays()
    {
        qmlRegisterType<muster::Client>("Muster", 1, 0, "Client");
        qmlRegisterType<muster::Server>("Muster", 1, 0, "Server");
        qmlRegisterUncreatableMetaObject(muster::staticMetaObject, "Muster", 1, 0, "Muster", {});
        qmlRegisterUncreatableMetaObject(muster::RequestError::staticMetaObject, "Muster", 1, 0,
                                         "RequestError", {});

        QTest::failOnWarning(QRegularExpression("."));
        QQmlEngine engine;
        QQmlComponent component(&engine, MUSTER_SOURCE_DIR "/tests/server/sdk/Game.qml");
        const std::unique_ptr<QObject> game(component.create());
        QVERIFY2(game, qPrintable(component.errorString()));
        const auto shown = [&game](const char *name) { return game->property(name).toString(); };

        QTRY_COMPARE(shown("summary"), "connected to Den with 2 of 2, host Ada, map düne");
        QTRY_COMPARE(shown("seats"), "0 Ada self,1 Bo");
        QTRY_COMPARE(shown("lobby"), "2 online, Den 2/2");
        QTRY_COMPARE(shown("log"), "misspelt,refused true,started Ada Bo,Bo sent é4 on 5,Bo sent 1 255");
        QCOMPARE(shown("unaddressed"), "1");
        QVERIFY(QMetaObject::invokeMethod(game.get(), "kick"));
        QTRY_VERIFY(shown("log").endsWith("kicked true"));
    }
};

MUSTER_SUITE(QmlTest, QCoreApplication)
#include "QmlTest.moc"
