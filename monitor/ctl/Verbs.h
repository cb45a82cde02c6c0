#pragma once

#include "platform/CommandLine.h"

namespace muster::ctl {

/// The verbs and exit codes, for --help.
QString describeVerbs();

void addVerbOptions(platform::CommandLine &commandLine);

/// Runs the verb that the parsed command line names, and returns the exit code.
int runVerb(const platform::CommandLine &commandLine);

} // namespace muster::ctl
