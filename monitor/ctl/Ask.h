#pragma once

#include "Target.h"
#include "admin/Commands.h"
#include "admin/Update.h"

// Each attaches, asks one thing and runs an event loop until it is answered. None tries twice.

namespace muster::ctl {

Result<admin::Status> askStatus(const remote::Target &target);

/// An update that holds everything.
Result<admin::Update> askEverything(const remote::Target &target);

admin::Answer execute(const remote::Target &target, const admin::Command &command);

} // namespace muster::ctl
