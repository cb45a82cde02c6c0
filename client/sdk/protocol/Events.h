#pragma once

#include "wire/Fields.h"

#include <muster/Client.h>

#include <variant>

namespace muster::sdk {

namespace event {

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
    Disconnection why;
};
/// The lists that the server has now been asked for.
struct Watching {
    WatchFlags lists;
};
struct RoundTripChanged {
};
struct AllConfirmed {
};

} // namespace event

/// What the protocol has to tell. A frame is a packet about lists, rooms or notices.
using Event = std::variant<wire::Frame, RequestError, event::StateChanged, event::SessionStarted,
                           event::AttemptFailed, event::LinkLost, event::Resumed, event::SessionEnded,
                           event::Watching, event::RoundTripChanged, event::AllConfirmed>;

} // namespace muster::sdk
