#pragma once

#include "NodeId.h"
#include "wire/Fields.h"

#include <vector>

// The Journal's entries about a node's dealings with the others. Packets between nodes are stored as they
// travel.

namespace muster::cluster::saved {

/// No earlier entry of this file counts: all that holds follows.
struct Begun {
    static constexpr wire::PacketType type{0x0301};
    NodeId self = 0;
    static void fields(auto &self, auto &visit) { visit("self", self.self); }
};

/// The link's log is empty, after so many packets.
struct LinkBegun {
    static constexpr wire::PacketType type{0x0302};
    NodeId node = 0;
    quint64 acknowledged = 0;
    static void fields(auto &self, auto &visit)
    {
        visit("node", self.node);
        visit("acknowledged", self.acknowledged);
    }
};

struct Link {
    static constexpr wire::PacketType type{0x0303};
    NodeId node = 0;
    bool linked = false;
    quint64 ownEpoch = 0;
    quint64 theirEpoch = 0;
    quint64 received = 0;
    quint64 acknowledged = 0;
    static void fields(auto &self, auto &visit)
    {
        visit("node", self.node);
        visit("linked", self.linked);
        visit("ownEpoch", self.ownEpoch);
        visit("theirEpoch", self.theirEpoch);
        visit("received", self.received);
        visit("acknowledged", self.acknowledged);
    }
};

struct LinkQueued {
    static constexpr wire::PacketType type{0x0304};
    NodeId node = 0;
    wire::Rest packets;
    static void fields(auto &self, auto &visit)
    {
        visit("node", self.node);
        visit("packets", self.packets);
    }
};

/// What the next packets from that node are about.
struct Reception {
    static constexpr wire::PacketType type{0x0305};
    NodeId node = 0;
    std::vector<SessionId> audience;
    wire::Rest header;
    static void fields(auto &self, auto &visit)
    {
        visit("node", self.node);
        visit("audience", self.audience);
        visit("header", self.header);
    }
};

/// A step of another node's session waits for its turn. A request comes after its header.
struct StepWaits {
    static constexpr wire::PacketType type{0x0306};
    SessionId session{};
    wire::Rest packets;
    static void fields(auto &self, auto &visit)
    {
        visit("session", self.session);
        visit("packets", self.packets);
    }
};

struct StepsDone {
    static constexpr wire::PacketType type{0x0307};
    SessionId session{};
    quint64 count = 0;
    static void fields(auto &self, auto &visit)
    {
        visit("session", self.session);
        visit("count", self.count);
    }
};

struct Proxy {
    static constexpr wire::PacketType type{0x0308};
    SessionId session{};
    std::string name;
    std::string subject;
    Bytes claims;
    Bytes address;
    bool plain = false;
    NodeId node = 0;
    RoomId room{};
    quint8 wait = 0;
    bool congested = false;
    Bytes asked;
    quint64 askedCount = 0;
    std::vector<NodeId> nodesToTry;
    bool mayCreate = false;
    bool missedOne = false;
    wire::Rest held;
    static void fields(auto &self, auto &visit)
    {
        visit("session", self.session);
        visit("name", self.name);
        visit("subject", self.subject);
        visit("claims", self.claims);
        visit("address", self.address);
        visit("plain", self.plain);
        visit("node", self.node);
        visit("room", self.room);
        visit("wait", self.wait);
        visit("congested", self.congested);
        visit("asked", self.asked);
        visit("askedCount", self.askedCount);
        visit("nodesToTry", self.nodesToTry);
        visit("mayCreate", self.mayCreate);
        visit("missedOne", self.missedOne);
        visit("held", self.held);
    }
};

struct ProxyEnded {
    static constexpr wire::PacketType type{0x0309};
    SessionId session{};
    static void fields(auto &self, auto &visit) { visit("session", self.session); }
};

} // namespace muster::cluster::saved
