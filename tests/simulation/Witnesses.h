#pragma once

#include "World.h"

#include <muster/Client.h>

#include <set>

namespace muster::simulation {

/// Checks the notes that clients hear against those that clients made. Unlike the Ledger it never looks into
/// a server, so it holds for any number of nodes.
///
/// While two sessions share a room, each hears the other's notes once, in order and without a gap. A room's
/// chat has one order. A session's own chat comes back or is refused, unless it was told that it left.
class Witnesses
{
public:
    struct Note {
        bool isChat = false;
        quint64 to = 0;
    };
    using Notes = std::map<quint64, Note>; ///< By their numbers among a session's requests.

    explicit Witnesses(World &world) : m_world(world) {}

    void made(quint64 session, quint64 number, const Note &note);
    void heard(quint64 session, const MemberInfo &from, const QByteArray &text);
    void refused(quint64 session, const QByteArray &text);
    void sawLeave(quint64 session, quint64 member) { m_accounts[session].lastFrom.erase(member); }
    void left(quint64 session);

    /// For a session that makes no notes.
    void exempt(quint64 session) { m_silent.insert(session); }

    /// Once every member's last note was chat, and all is quiet.
    void checkHeardAll(const Client &client);

private:
    using NoteId = std::pair<quint64, quint64>; ///< Session and number.

    struct Account {
        Notes made;
        std::set<quint64> unanswered; ///< Its own chat.
        quint64 lastAnswered = 0;
        std::set<NoteId> heard;
        // In its present room:
        std::map<quint64, quint64> lastFrom;
        NoteId lastChat;
    };

    void answered(quint64 session, quint64 number);
    void checkNoGap(quint64 session, const MemberInfo &from, quint64 number);
    void require(bool holds, quint64 session, const char *fault, const NoteId &note);

    World &m_world;
    std::map<quint64, Account> m_accounts;
    std::set<quint64> m_silent;
    std::map<NoteId, NoteId> m_nextChat;
};

} // namespace muster::simulation
