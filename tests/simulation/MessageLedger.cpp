#include "MessageLedger.h"

namespace muster::simulation {
namespace {

using namespace Qt::StringLiterals;

QString describe(const Ledger::Note &note)
{
    const quint64 number = Ledger::numberOf(note.text);
    return note.from == 0 ? u"the refusal of its request %1"_s.arg(number)
                          : u"request %1 of session %2"_s.arg(number).arg(note.from);
}

} // namespace

QByteArray Ledger::compose(quint64 number, qsizetype size)
{
    return (QByteArray::number(number) + ' ').leftJustified(size, char('a' + number % 26));
}

void Ledger::taken(quint64 session, quint64 number, const QByteArray &text)
{
    if (text != compose(number, text.size()))
        m_world.fail(u"Request %1 of session %2 arrived as its request %3"_s.arg(numberOf(text))
                         .arg(session)
                         .arg(number));
    m_accounts[session].taken.append(number);
}

void Ledger::heard(quint64 session, const Note &note)
{
    std::deque<Note> &owed = m_accounts[session].owed;
    if (owed.empty() || owed.front() != note) {
        const QString due = owed.empty() ? u"nothing"_s : describe(owed.front());
        return m_world.fail(u"Session %1 heard %2 when %3 was due"_s.arg(session).arg(describe(note), due));
    }
    owed.pop_front();
}

void Ledger::checkTaken(quint64 session, const Witnesses::Notes &notes, quint64 confirmed)
{
    QList<quint64> sent;
    for (const auto &[number, note] : notes)
        sent.append(number);
    const QList<quint64> &taken = m_accounts[session].taken;
    if (sent.mid(0, taken.size()) != taken)
        m_world.fail(u"The server took other requests than session %1 made"_s.arg(session));
    else if (sent.size() > taken.size() && sent[taken.size()] <= confirmed)
        m_world.fail(
            u"Request %1 of session %2 was confirmed but lost"_s.arg(sent[taken.size()]).arg(session));
}

void Ledger::checkNothingOwed(quint64 session)
{
    if (const std::deque<Note> &owed = m_accounts[session].owed; !owed.empty())
        m_world.fail(u"Session %1 never heard %2"_s.arg(session).arg(describe(owed.front())));
}

} // namespace muster::simulation
