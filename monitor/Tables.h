#pragma once

#include "admin/Update.h"
#include "widgets/RowTable.h"

namespace muster::monitor {

class SessionTable : public ui::RowTable<admin::SessionRow>
{
    Q_OBJECT

public:
    explicit SessionTable(QObject *parent = nullptr);

    /// Moves the clock that "Connected for" and "Last heard" count to.
    void setUptime(qint64 uptimeMs);

private:
    static QList<ui::Column<admin::SessionRow>> columns(const qint64 *uptimeMs);

    qint64 m_uptimeMs = 0;
};

class RoomTable : public ui::RowTable<admin::RoomRow>
{
    Q_OBJECT

public:
    explicit RoomTable(QObject *parent = nullptr);
};

class MemberTable : public ui::RowTable<admin::MemberRow>
{
    Q_OBJECT

public:
    explicit MemberTable(QObject *parent = nullptr);
};

class RosterTable : public ui::RowTable<wire::RosterEntry>
{
    Q_OBJECT

public:
    explicit RosterTable(QObject *parent = nullptr);
};

} // namespace muster::monitor
