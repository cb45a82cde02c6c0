#pragma once

#include "admin/Update.h"
#include "ui/RowTable.h"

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

class StateTable : public ui::RowTable<admin::StateRow>
{
    Q_OBJECT

public:
    explicit StateTable(QObject *parent = nullptr);
};

class RosterTable : public ui::RowTable<wire::RosterEntry>
{
    Q_OBJECT

public:
    explicit RosterTable(QObject *parent = nullptr);
};

struct CloseRow {
    CloseReason id{};
    qint64 count = 0;
};

/// The reasons for which connections have closed so far.
class CloseTable : public ui::RowTable<CloseRow>
{
    Q_OBJECT

public:
    explicit CloseTable(QObject *parent = nullptr);

    void setCounts(const QList<admin::CloseCount> &counts);
};

struct BanRow {
    quint64 id = 0;
    QString range;
};

class BanTable : public ui::RowTable<BanRow>
{
    Q_OBJECT

public:
    explicit BanTable(QObject *parent = nullptr);

    void setRanges(const QStringList &ranges);

private:
    QHash<QString, quint64> m_ids; ///< A range keeps its id, and so its selection, as others come and go.
    quint64 m_lastId = 0;
};

/// Muted for an orderly close, otherwise Bad.
ui::Tone toneOf(CloseReason reason);

} // namespace muster::monitor
