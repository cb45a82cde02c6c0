#pragma once

namespace muster::test {

enum SessionColumn { Id, Name, Address, State, ConnectedFor = 5, LastHeard, BytesIn = 8, Waiting = 10 };

} // namespace muster::test
