#pragma once

#include "models/RowTable.h"

namespace muster::monitor {

class SessionTable : public RowTable<admin::SessionRow>
{
    Q_OBJECT

public:
    explicit SessionTable(QObject *parent = nullptr);

    /// Moves the clock that "Connected for" and "Last heard" count to.
    void setUptime(qint64 uptimeMs);

private:
    static QList<Column<admin::SessionRow>> columns(const qint64 *uptimeMs);

    qint64 m_uptimeMs = 0;
};

class RoomTable : public RowTable<admin::RoomRow>
{
    Q_OBJECT

public:
    explicit RoomTable(QObject *parent = nullptr);
};

class MemberTable : public RowTable<admin::MemberRow>
{
    Q_OBJECT

public:
    explicit MemberTable(QObject *parent = nullptr);
};

class RosterTable : public RowTable<wire::RosterEntry>
{
    Q_OBJECT

public:
    explicit RosterTable(QObject *parent = nullptr);
};

} // namespace muster::monitor
