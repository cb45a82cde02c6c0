#include "Tables.h"

#include "admin/RoomCounts.h"
#include "text/Text.h"
#include "ui/Format.h"

namespace muster::monitor {
namespace {

using namespace Qt::StringLiterals;
using admin::MemberRow;
using admin::RoomRow;
using admin::SessionRow;
using admin::SessionState;
using ui::Column;
using ui::idColumn;
using ui::Tone;
using wire::RosterEntry;

template <typename Row>
Column<Row> nameColumn()
{
    return {.title = QObject::tr("Name"), .text = [](const Row &row) { return printable(row.name); }};
}

struct Measure {
    QString (*format)(qint64);
    QString unit;
};

Column<SessionRow> quantity(const QString &title, const QString &help, const QString &sample,
                            const std::function<qint64(const SessionRow &)> &number, const Measure &measure)
{
    return {.title = title,
            .help = help,
            .sample = sample,
            .kind = Column<SessionRow>::Quantity,
            .text = [number, format = measure.format](const SessionRow &row) { return format(number(row)); },
            .number = number,
            .unit = measure.unit};
}

// Translated once: the filter and the sort ask for every row's state.
QString stateText(const SessionRow &session)
{
    static const QStringList names{SessionTable::tr("Plain"), SessionTable::tr("Connected"),
                                   SessionTable::tr("Away")};
    static const QString held = SessionTable::tr("Away, held");
    return session.isHeld ? held : names.value(int(session.state));
}

Tone stateTone(const SessionRow &session)
{
    return session.state == SessionState::Away ? Tone::Warning : Tone::Good;
}

QString phaseText(const RoomRow &room)
{
    return room.flags.testFlag(RoomFlag::Playing) ? RoomTable::tr("Playing match %1").arg(room.match)
                                                  : RoomTable::tr("Waiting");
}

QList<Column<RoomRow>> roomColumns()
{
    return {
        idColumn<RoomRow>(RoomTable::tr("Room")),
        nameColumn<RoomRow>(),
        {.title = RoomTable::tr("Mode"), .sample = u"capture the flag"_s, .text = &RoomRow::mode},
        {.title = RoomTable::tr("Access"),
         .sample = u"Private, password"_s,
         .text = [](const RoomRow &room) { return ui::accessText(room.flags); }},
        {.title = RoomTable::tr("Phase"),
         .sample = u"Playing match 00"_s,
         .text = phaseText,
         .tone =
             [](const RoomRow &room) {
                 return room.flags.testFlag(RoomFlag::Playing) ? Tone::Good : Tone::Normal;
             }},
        {.title = RoomTable::tr("Players"),
         .sample = u"64 / 64"_s,
         .kind = Column<RoomRow>::Quantity,
         .text = [](const RoomRow &room) { return u"%1 / %2"_s.arg(playersIn(room)).arg(room.seats); },
         .number = admin::playersIn},
        {.title = RoomTable::tr("Spectators"),
         .sample = u"64"_s,
         .kind = Column<RoomRow>::Quantity,
         .text = [](const RoomRow &room) { return ui::countText(spectatorsIn(room)); },
         .number = admin::spectatorsIn},
    };
}

QList<Column<MemberRow>> memberColumns()
{
    return {
        {.title = MemberTable::tr("Seat"),
         .sample = u"64"_s,
         .text = [](const MemberRow &member) { return ui::seatText(member.seat); },
         .number = &MemberRow::seat},
        idColumn<MemberRow>(MemberTable::tr("Session")),
        nameColumn<MemberRow>(),
        {.title = MemberTable::tr("State"),
         .sample = u"Host, ready"_s,
         .text = [](const MemberRow &member) { return ui::marksText(member.seat, member.flags); },
         .tone = [](const MemberRow &member) { return ui::marksTone(member.flags); }},
    };
}

QString audienceText(const admin::StateRow &row)
{
    QStringList ids;
    for (const SessionId id : row.audience)
        ids.append(textOf(id));
    return row.forEveryone ? StateTable::tr("Everyone")
           : ids.isEmpty() ? StateTable::tr("No one")
                           : ids.join(u", ");
}

QString valueText(const admin::StateRow &row)
{
    const bool isCut = row.bytes > row.excerpt.size();
    const std::string_view excerpt = row.excerpt;
    const std::string_view whole = isCut ? cutToBytes(excerpt, std::ssize(excerpt) - 1) : excerpt;
    const QString text =
        isUtf8(whole) ? printable(toQString(whole)) : QString::fromLatin1(toQByteArray(whole).toHex(' '));
    return isCut ? StateTable::tr("%1… (%2)").arg(text, counted(row.bytes, u"byte")) : text;
}

QList<Column<admin::StateRow>> stateColumns()
{
    return {
        {.title = StateTable::tr("Key"),
         .sample = u"a-long-key/000"_s,
         .text = [](const admin::StateRow &row) { return printable(row.key); }},
        {.title = StateTable::tr("Audience"),
         .help = StateTable::tr("The sessions that get this key."),
         .sample = u"Everyone"_s,
         .text = audienceText,
         .tone = [](const admin::StateRow &row) { return row.forEveryone ? Tone::Muted : Tone::Warning; }},
        {.title = StateTable::tr("Value"), .text = valueText},
    };
}

QList<Column<RosterEntry>> rosterColumns()
{
    return {
        idColumn<RosterEntry>(RosterTable::tr("Session")),
        {.title = QObject::tr("Name"),
         .text = [](const RosterEntry &entry) { return printable(toQString(entry.name)); }},
        {.title = RosterTable::tr("State"),
         .sample = u"Online"_s,
         .text =
             [](const RosterEntry &entry) {
                 return entry.away ? RosterTable::tr("Away") : RosterTable::tr("Online");
             },
         .number = &RosterEntry::away,
         .tone = [](const RosterEntry &entry) { return entry.away ? Tone::Warning : Tone::Muted; }},
    };
}

QList<Column<CloseRow>> closeColumns()
{
    return {
        {.title = CloseTable::tr("Reason"),
         .text = [](const CloseRow &row) { return nameOf(row.id); },
         .tone = [](const CloseRow &row) { return toneOf(row.id); }},
        {.title = CloseTable::tr("Closes"),
         .sample = u"0,000,000"_s,
         .kind = Column<CloseRow>::Quantity,
         .text = [](const CloseRow &row) { return ui::countText(row.count); },
         .number = &CloseRow::count,
         .unit = CloseTable::tr("connections")},
    };
}

} // namespace

SessionTable::SessionTable(QObject *parent) : RowTable(columns(&m_uptimeMs), parent) {}

void SessionTable::setUptime(qint64 uptimeMs)
{
    m_uptimeMs = uptimeMs;
    announceCells();
}

QList<Column<SessionRow>> SessionTable::columns(const qint64 *uptimeMs)
{
    const auto since = [uptimeMs](qint64 SessionRow::*moment) {
        return [=](const SessionRow &row) { return *uptimeMs - row.*moment; };
    };
    const Measure time{ui::elapsedText, u"ms"_s};
    const Measure size{ui::bytesText, tr("bytes")};
    const QString bytes = u"999.9 KiB"_s;
    return {
        idColumn<SessionRow>(tr("Session")),
        nameColumn<SessionRow>(),
        {.title = tr("Address"), .sample = u"192.168.10.10:50000"_s, .text = &SessionRow::address},
        {.title = tr("State"),
         .help = tr("Plain: version 1, no Hello sent. Away: the link is down and the session may resume. "
                    "Held: it can only rejoin."),
         .sample = u"Connected"_s,
         .text = stateText,
         .tone = stateTone},
        {.title = tr("Room"),
         .sample = u"0000"_s,
         .kind = Column<SessionRow>::Identifier,
         .text = [](const SessionRow &row) { return row.room == RoomId{} ? QString() : textOf(row.room); },
         .number = [](const SessionRow &row) { return qint64(row.room); }},
        quantity(tr("Connected for"), tr("Since its Welcome, across resumes"), u"59 min 59 s"_s,
                 since(&SessionRow::startedAtMs), time),
        quantity(tr("Last heard"), tr("Since the server last received a byte from it"), u"59 s"_s,
                 since(&SessionRow::lastHeardAtMs), time),
        quantity(tr("Round trip"), tr("From the server's last Ping. Plain sessions are not pinged."),
                 u"0.00 ms"_s, &SessionRow::roundTripUs, {ui::roundTripText, u"µs"_s}),
        quantity(tr("In"), tr("Bytes received from it"), bytes, &SessionRow::bytesIn, size),
        quantity(tr("Out"), tr("Bytes sent to it"), bytes, &SessionRow::bytesOut, size),
        quantity(tr("Waiting"), tr("Bytes in its reader: a packet that has partly arrived"), u"999 B"_s,
                 &SessionRow::bytesWaiting, size),
        quantity(tr("Backlog"), tr("Bytes it has not yet taken or acknowledged"), bytes, &SessionRow::backlog,
                 size),
    };
}

RoomTable::RoomTable(QObject *parent) : RowTable(roomColumns(), parent) {}

MemberTable::MemberTable(QObject *parent) : RowTable(memberColumns(), parent) {}

StateTable::StateTable(QObject *parent) : RowTable(stateColumns(), parent) {}

RosterTable::RosterTable(QObject *parent) : RowTable(rosterColumns(), parent) {}

CloseTable::CloseTable(QObject *parent) : RowTable(closeColumns(), parent) {}

void CloseTable::setCounts(const QList<admin::CloseCount> &counts)
{
    QList<CloseRow> rows;
    for (const admin::CloseCount &each : counts) {
        if (each.count > 0)
            rows.append({each.reason, each.count});
    }
    assign(rows);
}

BanTable::BanTable(QObject *parent)
    : RowTable({{.title = tr("Address or range"), .text = &BanRow::range}}, parent)
{
}

void BanTable::setRanges(const QStringList &ranges)
{
    const QHash<QString, quint64> known = std::exchange(m_ids, {});
    QList<BanRow> rows;
    for (const QString &range : ranges) {
        rows.append({known.value(range, ++m_lastId), range});
        m_ids.insert(range, rows.last().id);
    }
    assign(rows);
}

Tone toneOf(CloseReason reason)
{
    return reason == CloseReason::Leaving || reason == CloseReason::Shutdown ? Tone::Muted : Tone::Bad;
}

} // namespace muster::monitor
