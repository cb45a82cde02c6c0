#pragma once

#include "admin/Update.h"
#include "ui/EventLog.h"

namespace muster::monitor {

/// The server's events, and when the monitor lost and found it.
class ServerLog : public ui::EventLog
{
    Q_OBJECT

public:
    ServerLog();

    void apply(const admin::Update &update);
    void noteAway(const QString &why);

private:
    QString m_whyAway;
};

} // namespace muster::monitor
