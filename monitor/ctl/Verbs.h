#pragma once

#include "cli/CommandLine.h"

namespace muster::ctl {

/// The verbs and exit codes, for --help.
QString describeVerbs();

void addVerbOptions(cli::CommandLine &commandLine);

/// Runs the verb that the parsed command line names, and returns the exit code.
int runVerb(const cli::CommandLine &commandLine);

} // namespace muster::ctl
