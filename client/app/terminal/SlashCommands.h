#pragma once

#include "text/Result.h"
#include "wire/Time.h"

#include <functional>

namespace muster {
class Client;
}

namespace muster::terminal {

/// What a script waits for before a command. A person at the keyboard never waits.
enum class Needs {
    Nothing,
    Session,
    Answers, ///< To every earlier command.
};

/// A line of input, understood.
struct Command {
    std::function<void(Client &)> act; ///< May be empty.
    Needs needs = Needs::Session;
    Duration pause{}; ///< Before the next command.
    bool quits = false;
};

Result<Command> parseCommand(const QString &line);

} // namespace muster::terminal
