#include "measure/Ledger.h"

namespace muster::bench {

Faults &Faults::operator+=(const Faults &other)
{
    lost += other.lost;
    repeated += other.repeated;
    reordered += other.reordered;
    return *this;
}

Ledger::Ledger(int players, int roomSize) : m_roomSize(roomSize), m_next(std::size_t(players) * roomSize)
{
    for (int player = 0; player < players; ++player)
        m_senders.push_back({player - player % roomSize});
}

int Ledger::recipientsOf(int sender) const
{
    return qMin(m_roomSize, int(m_senders.size()) - m_senders[sender].firstInRoom) - 1;
}

quint32 Ledger::recordSend(int sender)
{
    m_expected += recipientsOf(sender);
    m_senders[sender].outstanding += recipientsOf(sender);
    return m_senders[sender].sent++;
}

Ledger::Arrival Ledger::recordArrival(int receiver, quint32 sender, quint32 sequence)
{
    if (sender >= m_senders.size() || int(sender) == receiver)
        return Arrival::Stray;
    Sender &from = m_senders[sender];
    if (from.firstInRoom != m_senders[receiver].firstInRoom || sequence >= from.sent)
        return Arrival::Stray;
    if (!arrivesForTheFirstTime(std::size_t(receiver) * m_roomSize + sender - from.firstInRoom, sequence)) {
        ++m_repeated;
        return Arrival::Repeat;
    }
    ++m_delivered;
    --from.outstanding;
    return Arrival::First;
}

bool Ledger::arrivesForTheFirstTime(std::size_t lane, quint32 sequence)
{
    quint32 &next = m_next[lane];
    if (sequence < next) {
        const bool late = m_skipped.erase({lane, sequence}) > 0;
        m_reordered += late;
        return late;
    }
    for (; next < sequence; ++next)
        m_skipped.emplace(lane, next);
    ++next;
    return true;
}

} // namespace muster::bench
