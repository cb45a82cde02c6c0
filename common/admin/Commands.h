#pragma once

#include "util/Vocabulary.h"
#include "wire/Fields.h"

#include <optional>
#include <variant>

// What an operator can ask of a server. Each is also a packet of the admin protocol.

namespace muster::admin {

inline constexpr qsizetype MaxNoticeBytes = 1024;

/// Opens the listeners, the first of them on `port` if given. A failure also shows as Status::problem.
struct Start {
    static constexpr wire::PacketType type{0xA101};
    std::optional<quint16> port;
    static void fields(auto &self, auto &visit) { visit("port", self.port, wire::Optional); }
};

/// Closes the listeners and ends every session with Shutdown.
struct Stop {
    static constexpr wire::PacketType type{0xA102};
    static void fields(auto & /*self*/, auto & /*visit*/) {}
};

/// Ends a session, connected or away.
struct Kick {
    static constexpr wire::PacketType type{0xA103};
    SessionId session{};
    static void fields(auto &self, auto &visit) { visit("session", self.session); }
};

/// Ends the sessions from an address or a CIDR range, and keeps new ones out.
struct Ban {
    static constexpr wire::PacketType type{0xA104};
    QString range; ///< As typed. A port after an address is ignored.
    static void fields(auto &self, auto &visit) { visit("range", self.range); }
};

struct Unban {
    static constexpr wire::PacketType type{0xA105};
    QString range;
    static void fields(auto &self, auto &visit) { visit("range", self.range); }
};

/// Sends a line of at most MaxNoticeBytes to every connected version 2 session.
struct Notice {
    static constexpr wire::PacketType type{0xA106};
    QString text;
    static void fields(auto &self, auto &visit) { visit("text", self.text); }
};

/// Refuses new sessions, rooms and matches, and lets the server exit once no match is playing.
struct Drain {
    static constexpr wire::PacketType type{0xA107};
    quint32 withinMs = 0; ///< When to exit regardless. 0 is the server's own drain timeout.
    static void fields(auto &self, auto &visit) { visit("withinMs", self.withinMs); }
};

/// Fills this observer's Update::trace from one session, across its resumes. 0 stops.
struct Inspect {
    static constexpr wire::PacketType type{0xA108};
    SessionId session{};
    static void fields(auto &self, auto &visit) { visit("session", self.session); }
};

using Command = std::variant<Start, Stop, Kick, Ban, Unban, Notice, Drain, Inspect>;

struct Answer {
    enum class Outcome : quint8 {
        Done,
        NotFound,    ///< No such session or ban.
        Invalid,     ///< The command's argument is wrong.
        Failed,      ///< The server could not do it, and changed nothing.
        Unreachable, ///< The server was away, or went away before it answered.
    };

    static constexpr wire::PacketType type{0xA100};
    Outcome outcome = Outcome::Done;
    QString text; ///< A sentence for people.
    static void fields(auto &self, auto &visit)
    {
        visit("outcome", self.outcome);
        visit("text", self.text);
    }
};

} // namespace muster::admin
