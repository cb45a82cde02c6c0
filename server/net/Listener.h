#pragma once

#include "util/Endpoint.h"

#include <QTcpServer>

#include <functional>

namespace muster {

/// Accepts connections at one address, a batch at a time.
class Listener : public QTcpServer
{
    Q_OBJECT

public:
    /// How many it accepts before the established sessions get their turn.
    static constexpr int BatchSize = 32;

    /// Takes over the descriptor of a new connection.
    using Adopt = std::function<void(qintptr)>;

    explicit Listener(Adopt adopt, QObject *parent = nullptr);

    /// Returns where it really listens: a name resolved, and a port picked for 0.
    Result<Endpoint> open(const Endpoint &endpoint);

protected:
    void incomingConnection(qintptr descriptor) override;

private:
    void startNextBatch();

    Adopt m_adopt;
    int m_acceptedInBatch = 0;
};

} // namespace muster
