#pragma once

#include "Node.h"

#include <muster/Client.h>

namespace muster::simulation {

/// Null if no node has it.
const Session *findSession(const Nodes &nodes, quint64 id);

/// After every turn: no room is over-full, empty, or without a host while a player is connected.
void checkRooms(World &world, const CoreState &server);

/// Once all is quiet: a connected client sees the lists and its room as the servers have them.
void checkView(World &world, const Nodes &nodes, const Client &client);

/// Once all have left.
void checkNothingRemains(World &world, const Core &core);

} // namespace muster::simulation
