#pragma once

#include "wire/ConnectionPackets.h"

#include <muster/Client.h>

#include <variant>

namespace muster::sdk {

namespace event {

/// A whole packet about lists, rooms or notices.
struct Packet {
    QByteArray bytes;
};
struct StateChanged {
    Client::State state;
};
struct SessionStarted {
    quint64 id;
};
struct AttemptFailed {
    Disconnection why;
};
struct LinkLost {
    Disconnection why;
};
struct Resumed {
};
struct SessionEnded {
    SessionId id;
    Disconnection why;
};
/// The lists that the server has now been asked for.
struct Watching {
    WatchFlags lists;
};
struct RoundTripChanged {
};
struct AllConfirmed {
    quint64 lastRequest;
};

} // namespace event

/// What the protocol has to tell.
using Event = std::variant<event::Packet, RequestError, event::StateChanged, event::SessionStarted,
                           event::AttemptFailed, event::LinkLost, event::Resumed, event::SessionEnded,
                           event::Watching, event::RoundTripChanged, event::AllConfirmed>;

} // namespace muster::sdk
