#pragma once

#include "Witnesses.h"

#include <QByteArray>
#include <QList>

#include <deque>

namespace muster::simulation {

/// The account of every Send and Say, kept outside client and server alike.
///
/// A note's text begins with its number among its session's requests. When a server is about to take one,
/// its node enters who must hear it; each client must then report exactly that, in that order.
class Ledger
{
public:
    struct Note {
        quint64 from = 0; ///< 0 for a refusal of the session's own note.
        QByteArray text;
        bool operator==(const Note &) const = default;
    };

    explicit Ledger(World &world) : m_world(world) {}

    static QByteArray compose(quint64 number, qsizetype size);
    static quint64 numberOf(const QByteArray &text) { return text.left(text.indexOf(' ')).toULongLong(); }

    /// A server takes `text` as the session's request number `number`.
    void taken(quint64 session, quint64 number, const QByteArray &text);
    void expect(quint64 session, const Note &note) { m_accounts[session].owed.push_back(note); }
    void heard(quint64 session, const Note &note);

    /// Of the session's notes, those up to `confirmed` must have been taken.
    void checkTaken(quint64 session, const Witnesses::Notes &notes, quint64 confirmed);
    void checkNothingOwed(quint64 session);

private:
    struct Account {
        QList<quint64> taken;
        std::deque<Note> owed;
    };

    World &m_world;
    std::map<quint64, Account> m_accounts;
};

} // namespace muster::simulation
