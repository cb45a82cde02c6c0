#pragma once

#include <QString>

#include <functional>

namespace muster {
class Client;
}

namespace muster::terminal {

/// May change the client's settings before it connects.
using Prepare = std::function<void(Client &)>;

/// Connects, prints events and obeys standard input until it ends, `quit` or a signal. Needs a
/// QCoreApplication, whose loop it runs. Returns the exit code.
int run(const QString &address, const QString &name, const Prepare &prepare = {});

} // namespace muster::terminal
