#pragma once

#include "text/Endpoint.h"
#include "wire/Time.h"

#include <QTcpServer>
#include <QTimer>

#include <functional>

namespace muster {

/// Accepts connections at one address, a batch at a time. While descriptors are short it tries again at
/// intervals, and newcomers wait in the system's queue.
class Listener : public QTcpServer
{
    Q_OBJECT

public:
    /// How many it accepts before the established sessions get their turn, unless their turns are long.
    static constexpr int BatchSize = 32;

    /// Takes over the descriptor of a new connection.
    using Adopt = std::function<void(qintptr)>;

    explicit Listener(Adopt adopt, QObject *parent = nullptr);

    /// Returns where it really listens: a name resolved, and a port picked for 0.
    Result<Endpoint> open(const Endpoint &endpoint);

    /// Lets a batch outgrow BatchSize while `holds`, which must mean that descriptors are to spare.
    void allowLargeBatchesWhile(std::function<bool()> holds) { m_hasRoom = std::move(holds); }

protected:
    void incomingConnection(qintptr descriptor) override;

private:
    void beginBatch();
    void startNextBatch();
    void retryLater();

    Adopt m_adopt;
    std::function<bool()> m_hasRoom = [] { return false; };
    int m_acceptedInBatch = 0;
    Instant m_batchEndsAt;
    Instant m_cutShortAt = Never; ///< When the last batch ended, if it may have left connections waiting.
    QTimer m_retry{this};
    Instant m_quietUntil;
};

} // namespace muster
