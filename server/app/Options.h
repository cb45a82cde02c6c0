#pragma once

#include "Settings.h"

namespace muster {

/// Reads the command line and the file that it names; or prints the help, the version, a sample file or what
/// is wrong, and exits.
Options readOptions(int &argc, char **argv);

/// Lowers the limits to what `descriptors` open files allow, so that accepting never fails for lack of one.
void fitToDescriptors(Options &options, qint64 descriptors);

} // namespace muster
