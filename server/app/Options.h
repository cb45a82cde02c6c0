#pragma once

#include "Program.h"
#include "Settings.h"

namespace muster {

/// Reads the command line and the file that it names; or prints the help, the version, a sample file or what
/// is wrong, and exits.
Options readOptions(const Program &program, int &argc, char **argv);

/// The same for a server inside another program: it prints nothing, and never exits.
Result<Options> parseOptions(const QStringList &arguments);

/// The last step before a server is made: reads the ticket key, and fits the limits to the process.
std::optional<Failure> prepare(Options &options);

/// Lowers the limits to what `descriptors` open files allow, so that accepting never fails for lack of one.
void fitToDescriptors(Options &options, qint64 descriptors);

} // namespace muster
