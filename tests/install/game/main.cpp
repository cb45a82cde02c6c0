#include <muster/Client.h>
#include <muster/Server.h>

#include <QCoreApplication>

#if __has_include("Engine.h") || __has_include("Room.h") || __has_include("wire/Codec.h")
#error "A game can see Muster's internal headers"
#endif

// Hosts a server and joins it. Exits 0 once the client has its session. With options it is a dedicated
// server.
int main(int argc, char **argv)
{
    if (argc > 1) {
        return muster::runServer(argc, argv, {{"deck", "Which cards to use.", "name"}},
                                 [](const QCommandLineParser &line) -> muster::RoomModes {
                                     throw std::invalid_argument("no deck "
                                                                 + line.value("deck").toStdString());
                                 });
    }

    const QCoreApplication application(argc, argv);
    muster::Server server;
    if (!server.start({"--port", "0"})) {
        qCritical("%s", qUtf8Printable(server.errorString()));
        return 1;
    }

    muster::Client client;
    QObject::connect(&client, &muster::Client::stateChanged, &application, [&client] {
        if (client.state() == muster::Client::State::Connected)
            QCoreApplication::exit();
    });
    client.connectToServer(server.urls().first());
    return QCoreApplication::exec();
}
