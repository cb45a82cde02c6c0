#include "Tap.h"

#include "wire/PacketReader.h"

namespace muster {
namespace {

using Line = admin::TraceEntry::Kind;

constexpr std::size_t MaxRecords = 256;
constexpr qsizetype MaxBytes = 256 * 1024;

} // namespace

void Tap::read(qsizetype bytes)
{
    m_currentRead = end();
    add({.kind = Line::Read, .bytes = bytes});
}

void Tap::received(QByteArrayView packet)
{
    if (Record *read = currentRead())
        ++read->packets;
    add({.kind = Line::Received, .packet = packet.toByteArray()});
}

void Tap::leftWaiting(qsizetype bytes)
{
    if (Record *read = currentRead())
        read->waiting = bytes;
    m_currentRead.reset();
}

void Tap::resumedBy(const QByteArray &hello)
{
    m_currentRead.reset();
    received(hello);
}

void Tap::sent(QByteArrayView packets)
{
    wire::PacketReader reader;
    reader.feed(packets);
    for (wire::Frame frame; reader.next(frame) == wire::PacketReader::Result::PacketReady;)
        add({.kind = Line::Sent, .packet = frame.bytes.toByteArray()});
}

void Tap::note(QString text)
{
    add({.kind = Line::Note, .note = std::move(text)});
}

void Tap::add(Record record)
{
    record.at = m_now;
    m_heldBytes += record.packet.size();
    m_records.push_back(std::move(record));
    for (; m_records.size() > MaxRecords || m_heldBytes > MaxBytes; ++m_begin) {
        m_heldBytes -= m_records.front().packet.size();
        m_records.pop_front();
    }
}

Tap::Record *Tap::currentRead()
{
    return m_currentRead >= m_begin ? &m_records[*m_currentRead - m_begin] : nullptr;
}

} // namespace muster
