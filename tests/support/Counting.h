#pragma once

#include <muster/Client.h>

#include <QTest>
#include <QTimer>

namespace muster::test {

/// A client that sends 1, 2, 3 and so on while its match runs, and checks that each other member's come so
/// too.
struct Counter : Client {
    explicit Counter(const QString &url)
    {
        setWatch({});
        connect(this, &Client::messageReceived, [this](quint64 from, const QByteArray &text) {
            if (text.trimmed().toInt() != ++heard[from])
                faults << QString("heard %1 when %2 was due").arg(text.trimmed().toInt()).arg(heard[from]);
        });
        connect(this, &Client::sessionEnded, [this](const Disconnection &why) { faults << why.text; });
        connect(this, &Client::matchEnded, [this] { faults << "the match ended"; });
        connect(this, &Client::roomLeft, [this] { faults << "it left the room"; });
        pace.callOnTimeout([this] {
            if (room().playing && state() == State::Connected)
                sendNext();
        });
        pace.start(5);
        connectToServer(url);
    }

    void sendNext(int size = 0) { send(QByteArray::number(++sent).leftJustified(size)); }

    int sent = 0;
    QMap<quint64, int> heard;
    QStringList faults;
    QTimer pace;
};

using Counters = std::vector<std::unique_ptr<Counter>>;

/// Seats one for each URL in a room of the first, and starts the match.
inline void startCounting(Counters &players, const QStringList &urls)
{
    for (const QString &url : urls) {
        Counter &player = *players.emplace_back(std::make_unique<Counter>(url));
        players.size() == 1 ? player.createRoom({.seats = int(urls.size())})
                            : player.joinRoom(players.front()->room().id);
        QTRY_VERIFY(player.inRoom());
        player.setReady();
    }
}

/// Until each has heard this many more from each other.
inline void countOn(const Counters &players, int more)
{
    for (const auto &sender : players) {
        const int due = sender->sent + more;
        for (const auto &hearer : players) {
            QTRY_VERIFY_WITH_TIMEOUT(hearer == sender || hearer->heard.value(sender->sessionId()) >= due
                                         || !hearer->faults.isEmpty(),
                                     30'000);
            QCOMPARE(hearer->faults, {});
        }
    }
}

} // namespace muster::test
