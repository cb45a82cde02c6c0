#pragma once

#include <QString>

namespace muster {
class Client;
}

namespace muster::terminal {

/// Connects, prints events and obeys standard input until it ends, `quit` or a signal. Needs a
/// QCoreApplication, whose loop it runs. Returns the exit code.
int run(Client &client, const QString &address);

} // namespace muster::terminal
