#pragma once

#include "Machine.h"

#include <muster/Client.h>

namespace muster::simulation {

/// What players have in common.
struct Stage {
    World &world;
    Ledger &ledger;
    const Nodes &nodes;
    Limits limits;
    QStringList codes; ///< Of rooms that someone entered, passed around among friends.
};

/// A real Client, used at random, that reports to the ledger.
class Player : public QObject
{
public:
    Player(Stage &stage, const QString &name);

    /// Does one thing, or suffers one.
    void act();

    /// Whether it has nothing left to resume or to send.
    bool isSettled() const;
    void checkSettled();

    const Client &client() const { return *m_client; }

    /// Leaves by a call or by being destroyed.
    void leave();

private:
    using Request = RequestError::Request;

    /// The requests of one session.
    struct Requests {
        quint64 count = 0;
        QList<quint64> noteNumbers;
        std::map<quint64, std::pair<Request, QByteArray>> byId;
    };

    void listen();
    void sessionEnded(const Disconnection &why);
    void requestFailed(const RequestError &error);

    void meddleWithConnection();
    void enterRoom();
    void useRoom();
    void sendNote(qsizetype size);
    void flood();
    void made(Request request, quint64 id, const QByteArray &note = {});
    quint64 anyMember();

    Stage &m_stage;
    World &m_world;
    Machine *m_machine; ///< The client's.
    std::unique_ptr<Client> m_client;
    quint64 m_session = 0;
    Requests m_requests;
};

} // namespace muster::simulation
