#pragma once

#include "admin/Update.h"

#include <QObject>

#include <optional>
#include <variant>

namespace muster::admin {

/// Opens the listeners, the first of them on `port` if given. A failure shows as Status::problem.
struct Start {
    std::optional<quint16> port;
};

/// Closes the listeners and ends every session with Shutdown.
struct Stop {
};

using Command = std::variant<Start, Stop>;

/// All that a monitor knows of a server.
class Admin : public QObject
{
    Q_OBJECT

public:
    using QObject::QObject;

    /// Returns at once; the effect shows in a later update.
    virtual void execute(const Command &command) = 0;

signals:
    /// A few times a second, and never before the previous one was handled: a slow receiver gets fewer,
    /// larger updates.
    void updated(const muster::admin::Update &update);
};

} // namespace muster::admin
