#pragma once

namespace muster {
class Client;
}

namespace muster::terminal {

// Each prints what the client knows now.
void printStatus(const Client &client);
void printRoster(const Client &client);
void printRooms(const Client &client);
void printRoom(const Client &client);

} // namespace muster::terminal
