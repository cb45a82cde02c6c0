#pragma once

#include "text/Result.h"

#include <QStringList>

namespace muster::ctl {

/// Writes the starter game into `folder`, which is made if need be. It overwrites nothing, and a failure
/// leaves none of the game's files behind.
std::optional<Failure> writeStarter(const QString &folder);

/// How to run the game in `folder`, as lines for people.
QStringList starterInstructions(const QString &folder);

} // namespace muster::ctl
