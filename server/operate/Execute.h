#pragma once

#include "admin/Commands.h"

namespace muster {

class Observer;
class ServerThread;

/// Carries out an operator's command and words the answer, on the server's owning thread. Only inspecting
/// needs the `observer` who asks.
admin::Answer execute(const admin::Command &command, ServerThread &server, Observer *observer = nullptr);

} // namespace muster
