#pragma once

#include "Directory.h"
#include "Matchmaker.h"

#include <deque>

namespace muster::cluster {

/// A local session that is in, or looking for, a room of another node. Its requests take effect in order:
/// while it is unsure where the session is, they wait here, and so does the session's own going.
class Visit
{
public:
    struct Request {
        QByteArray packet;
        quint64 count = 0;
    };
    using Step = std::variant<Request, Presence, Departure>;

    Visit(const Context &context, const Directory &directory, Matchmaker &matchmaker, Guest guest);

    static bool seeksRoom(wire::PacketType type);

    void request(const wire::Frame &frame, quint64 count);
    void append(Step step);

    // What comes back from other nodes.
    void entered(RoomId room);
    void left();
    void handle(const Refused &refused);
    void handle(const Synced &synced);
    void handle(const CreateAt &answer);
    void nodeLost();

    /// The node that it is at or waits for. Without one, the visit is over.
    NodeId node() const { return m_node; }
    RoomId room() const { return m_room; }
    qsizetype heldBytes() const { return m_heldBytes; }

private:
    enum class Wait { Nothing, Entry, Directions, Sync };

    void advance();
    void take(const Request &request);
    void take(const Presence &presence);
    void take(const Departure &departure);
    void forward(QByteArrayView packet, quint64 count);
    void wait(Wait reason, NodeId node);
    void refuse(const Request &request, Refusal refusal);

    void startSearch(const wire::JoinRoom &request);
    void startSearch(const wire::QuickMatch &request);
    void search();
    bool knock(NodeId node);
    bool endsSearch(Refusal refusal);
    void askWhereToCreate(const wire::QuickMatch &request);
    void createAt(NodeId node);

    const Context &m_context;
    const Directory &m_directory;
    Matchmaker &m_matchmaker;
    Guest m_guest;
    NodeId m_node = NoNode;
    RoomId m_room{};
    Wait m_wait = Wait::Nothing;
    std::deque<Step> m_held;
    qsizetype m_heldBytes = 0;

    struct Search {
        Request asked;
        wire::RoomRequest request; ///< A JoinRoom or a QuickMatch.
        QList<NodeId> nodes;       ///< Still to be tried.
        bool mayCreate = false;
        bool missedOne = false;
    } m_search;
};

} // namespace muster::cluster
