// A server for the `rooms` workload. The scripts beside this file do the same as its two modes.

#include <muster/Server.h>

namespace {

class Echo final : public muster::RoomLogic
{
    muster::Refusal messageReceived(muster::RoomMessage message) override
    {
        send(message.payload);
        return muster::Accepted;
    }
};

/// Each message changes 20 of 1,000 keys, which makes an update as large as a message of 327 bytes.
class State final : public muster::RoomLogic
{
    using RoomLogic::roomOpened;

    void roomOpened() override { change(1000); }
    muster::Refusal messageReceived(muster::RoomMessage /*message*/) override
    {
        change(20);
        return muster::Accepted;
    }

    void change(int keys)
    {
        for (int left = keys; left > 0; --left, ++m_changes)
            setState(QString::number(1000 + m_changes * 7 % 1000),
                     QByteArray::number(10'000'000 + m_changes));
    }

    qint64 m_changes = 0;
};

} // namespace

int main(int argc, char **argv)
{
    return muster::runServer(argc, argv,
                             {{QStringLiteral("echo"), muster::makeLogic<Echo>},
                              {QStringLiteral("state"), muster::makeLogic<State>}});
}
