#include "Inspector.h"

#include "Host.h"
#include "admin/Dissect.h"
#include "util/Text.h"

namespace muster {
namespace {

using namespace Qt::StringLiterals;
using Kind = admin::TraceEntry::Kind;

QString describeRead(const Tap::Record &read)
{
    const QString start = u"read %1: "_s.arg(counted(read.bytes, u"byte"));
    if (read.packets == 0)
        return start + (read.waiting > 0 ? u"waiting"_s : u"no packet"_s);
    const QString rest = read.waiting > 0 ? u", %1 waiting"_s.arg(counted(read.waiting, u"byte")) : QString();
    return start + counted(read.packets, u"packet") + rest;
}

} // namespace

Inspector::Inspector(Host &host, SessionId session)
    : m_host(host), m_session(session), m_tap(host.driver().operate().tap(session)),
      m_next(m_tap ? m_tap->end() : 0)
{
}

Inspector::~Inspector()
{
    if (m_tap)
        m_host.driver().operate().untap(m_session);
}

QList<admin::TraceEntry> Inspector::takeEntries()
{
    QList<admin::TraceEntry> entries;
    if (m_next < m_tap->begin()) {
        const quint64 skipped = m_tap->begin() - std::exchange(m_next, m_tap->begin());
        entries.append(describe({.kind = Kind::Note,
                                 .at = m_tap->at(m_next).at,
                                 .note = u"%1 skipped"_s.arg(counted(qint64(skipped), u"line"))}));
    }
    for (; m_next < m_tap->end(); ++m_next)
        entries.append(describe(m_tap->at(m_next)));
    return entries;
}

admin::TraceEntry Inspector::describe(const Tap::Record &record) const
{
    admin::TraceEntry entry{.bytes = record.bytes, .summary = record.note};
    if (record.kind == Kind::Read)
        entry.summary = describeRead(record);
    else if (record.kind != Kind::Note)
        entry = admin::dissect(record.packet);
    entry.kind = record.kind;
    entry.atMs = m_host.toUptimeMs(record.at);
    return entry;
}

} // namespace muster
