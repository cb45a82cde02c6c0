#pragma once

#include "admin/Trace.h"
#include "wire/Time.h"

#include <deque>

namespace muster {

/// The latest traffic of one inspected session, undecoded. The oldest records give way to new ones.
class PacketCapture
{
public:
    struct Record {
        admin::TraceEntry::Kind kind{};
        Instant at;
        Bytes packet;
        QString note;
        // For a read:
        qsizetype bytes = 0;
        qsizetype packets = 0;
        qsizetype waiting = 0;
    };

    explicit PacketCapture(const Instant &now) : m_now(now) {}

    /// A read is followed by the packets that it completed, and then by what is left in the reader.
    void read(qsizetype bytes);
    void received(ByteView packet);
    void leftWaiting(qsizetype bytes);

    /// The Hello on a new link, which was read before anyone knew whose it was.
    void resumedBy(ByteView hello);

    /// Takes any number of whole packets.
    void sent(ByteView packets);
    void note(QString text);

    /// Records are numbered from 0. Those from begin() up to end() are still held.
    quint64 begin() const { return m_begin; }
    quint64 end() const { return m_begin + m_records.size(); }
    const Record &at(quint64 number) const { return m_records[number - m_begin]; }

    int observers = 0;

private:
    void add(Record record);
    Record *currentRead();

    const Instant &m_now;
    std::deque<Record> m_records;
    quint64 m_begin = 0;
    std::optional<quint64> m_currentRead;
    qsizetype m_heldBytes = 0;
};

} // namespace muster
