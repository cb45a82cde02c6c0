#pragma once

#include "Platform.h"

#include <QTimer>

namespace muster::sdk {

/// The real world: Qt's sockets, one timer and the steady clock.
class QtPlatform : public QObject, public Platform
{
public:
    explicit QtPlatform(QObject *parent);

    /// Gives links that are still closing a moment to deliver their last bytes, as the program may be ending.
    ~QtPlatform() override;

    std::unique_ptr<Transport> dial(const Endpoint &server) override;
    Instant now() const override { return Clock::now(); }
    quint32 randomSeed() override;
    void wakeBy(Instant deadline) override;

private:
    QTimer m_timer{this};
    Instant m_wakeAt = Never;
};

} // namespace muster::sdk
