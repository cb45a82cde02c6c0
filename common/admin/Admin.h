#pragma once

#include "admin/Commands.h"
#include "admin/Update.h"

#include <QObject>

namespace muster::admin {

/// All that a monitor knows of a server.
class Admin : public QObject
{
    Q_OBJECT

public:
    using QObject::QObject;

    /// Returns before the answer. The effect shows in a later update.
    virtual void execute(const Command &command) = 0;

signals:
    /// Once for each command, in their order.
    void answered(const muster::admin::Answer &answer);

    /// A few times a second, and never before the previous one was handled: a slow receiver gets fewer,
    /// larger updates.
    void updated(const muster::admin::Update &update);

    /// The server cannot be reached. What earlier updates said is void: the next one holds everything again,
    /// and nothing is being inspected.
    void detached(const QString &why);
};

} // namespace muster::admin
