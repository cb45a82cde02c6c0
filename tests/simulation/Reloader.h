#pragma once

#include "RandomPlayer.h"

namespace muster::simulation {

/// A real Client with rejoin on, which is killed now and then and keeps only its token. It misses messages,
/// so it makes none; it must keep its session, and end up seeing what the server has.
class Reloader : public QObject
{
public:
    explicit Reloader(Stage &stage) : m_stage(stage), m_world(stage.world) { start(); }

    void act();
    Client &client() const { return *m_client; }

private:
    void start();
    void sessionStarted(quint64 id);

    Stage &m_stage;
    World &m_world;
    Machine *m_machine = nullptr; ///< The client's.
    std::unique_ptr<Client> m_client;
    QString m_token;
    quint64 m_session = 0;
    bool m_mayLoseSession = false;
};

} // namespace muster::simulation
