#pragma once

#include "Target.h"
#include "platform/CommandLine.h"

namespace muster::remote {

/// Adds --port, --url, --token-file, --tls-ca and --timeout.
void addTargetOptions(platform::CommandLine &commandLine);

/// The target that the parsed options name; or exits, naming the problem. `urlArgument`, for a program that
/// takes one, counts as --url.
Target targetOrExit(const platform::CommandLine &commandLine, const QString &urlArgument = {});

} // namespace muster::remote
