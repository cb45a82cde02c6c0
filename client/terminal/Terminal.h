#pragma once

#include <QString>

namespace muster::terminal {

/// Connects, prints events and obeys standard input until it ends, `quit` or a signal. Needs a
/// QCoreApplication, whose loop it runs. Returns the exit code.
int run(const QString &address, const QString &name);

} // namespace muster::terminal
