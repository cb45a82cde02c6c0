#include "Witnesses.h"

#include "MessageLedger.h"

namespace muster::simulation {

using namespace Qt::StringLiterals;

void Witnesses::made(quint64 session, quint64 number, const Note &note)
{
    m_accounts[session].made[number] = note;
    if (note.isChat)
        m_accounts[session].unanswered.insert(number);
}

void Witnesses::heard(quint64 session, const MemberInfo &from, const QByteArray &text)
{
    const quint64 number = Ledger::numberOf(text);
    const NoteId id{from.id, number};
    const Notes &notes = m_accounts[from.id].made;
    const auto note = notes.find(number);
    if (note == notes.end() || text != Ledger::compose(number, text.size()))
        return require(false, session, "heard what no member made:", id);

    Account &account = m_accounts[session];
    require(note->second.to == 0 || note->second.to == session, session, "overheard", id);
    require(account.heard.insert(id).second, session, "heard twice", id);
    checkNoGap(session, from, number);
    if (from.id == session)
        answered(session, number);
    if (const NoteId before = note->second.isChat ? std::exchange(account.lastChat, id) : NoteId();
        before != NoteId())
        require(m_nextChat.emplace(before, id).first->second == id, session, "heard in another order", id);
    ++m_world.tally[u"messages"_s];
}

void Witnesses::checkNoGap(quint64 session, const MemberInfo &from, quint64 number)
{
    const quint64 last = std::exchange(m_accounts[session].lastFrom[from.id], number);
    require(last < number, session, "heard too late", {from.id, number});
    const Notes &notes = m_accounts[from.id].made;
    for (auto skipped = notes.upper_bound(last); last > 0 && last < number && skipped->first < number;
         ++skipped) {
        const Note &note = skipped->second;
        const bool addressed = note.to == 0 ? from.id != session : note.to == session;
        require(!note.isChat && (!addressed || from.isSpectator()), session, "missed",
                {from.id, skipped->first});
    }
}

void Witnesses::refused(quint64 session, const QByteArray &text)
{
    answered(session, Ledger::numberOf(text));
    ++m_world.tally[u"refusals"_s];
}

void Witnesses::answered(quint64 session, quint64 number)
{
    Account &account = m_accounts[session];
    require(std::exchange(account.lastAnswered, number) < number, session, "had too late an answer to",
            {session, number});
    account.unanswered.erase(number);
}

void Witnesses::left(quint64 session)
{
    Account &account = m_accounts[session];
    account.lastFrom.clear();
    account.lastChat = {};
    if (m_world.losesNodes) // What was on its way to the room's node may go with it.
        account.unanswered.clear();
}

void Witnesses::checkHeardAll(const Client &client)
{
    const quint64 session = client.sessionId();
    const Account &account = m_accounts[session];
    for (const quint64 number : account.unanswered)
        require(false, session, "had no answer to", {session, number});
    for (int row = 0; row < client.members()->count(); ++row) {
        const quint64 member = client.members()->at(row).id;
        const Notes &notes = m_accounts[member].made;
        const NoteId last{member, notes.empty() ? 0 : notes.rbegin()->first};
        require(account.heard.contains(last) || m_silent.contains(member), session, "never heard", last);
    }
}

void Witnesses::require(bool holds, quint64 session, const char *fault, const NoteId &note)
{
    if (!holds) {
        m_world.fail(u"Session %1 %2 request %3 of session %4"_s.arg(session)
                         .arg(fault)
                         .arg(note.second)
                         .arg(note.first));
    }
}

} // namespace muster::simulation
