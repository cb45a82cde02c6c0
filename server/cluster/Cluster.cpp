#include "Cluster.h"

namespace muster::cluster {
namespace {

using namespace Qt::StringLiterals;

using OwnPacket = std::variant<WhereToCreate, Kick, BanNews, wire::Notice>;

/// Ids count on from the clock, so that a restarted node does not repeat those of its earlier run.
void chooseIds(CoreState &state, NodeId node, quint64 startedAtUs)
{
    constexpr quint64 UsPerSession = 20;
    constexpr quint64 UsPerRoom = 10'000;
    constexpr quint64 SessionMask = (quint64(1) << (SessionBits - 1)) - 1; // The other half is room to count.
    constexpr quint32 RoomMask = (1U << RoomBits) - 1;
    state.sessions.countOnFrom(
        SessionId{quint64(lowestSessionOf(node)) | (startedAtUs / UsPerSession & SessionMask)});
    state.rooms.countOnFrom(RoomId{quint32(lowestRoomOf(node)) | quint32(startedAtUs / UsPerRoom & RoomMask)},
                            RoomMask);
}

template <typename Packets>
bool offer(const wire::Frame &frame, auto &&handle)
{
    return wire::dispatch<Packets>(frame, handle) != wire::Dispatch::UnknownType;
}

} // namespace

Cluster &Cluster::join(Core &core, Bus &bus, Setup setup, Instant now)
{
    const Core::Inside inside = core.inside(now);
    chooseIds(inside.state, setup.node, setup.startedAtUs);
    auto *cluster = new Cluster(core, inside, bus, std::move(setup));
    inside.state.neighbours.reset(cluster);

    BanChanges bans;
    for (const AddressRange &range : inside.state.bans->ranges())
        bans.emplace(range, true);
    cluster->bansChanged(bans);
    return *cluster;
}

Cluster::Cluster(Core &core, const Core::Inside &inside, Bus &bus, Setup setup)
    : m_core(core), m_setup(std::move(setup)),
      m_peers(m_setup.node, m_setup.startedAtUs,
              qMax<qint64>(inside.state.limits.maxTotalBacklog / 4, 64 << 20), bus, inside.state.now, *this),
      m_stamps(m_setup.startedAtUs, inside.state.now), m_context{inside.state, inside.lifecycle, m_peers,
                                                                 m_stamps},
      m_exits(core, m_peers)
{
}

// Turns

void Cluster::receive(QByteArrayView datagram, Instant now)
{
    m_core.advanceTo(now);
    m_peers.receive(datagram);
}

void Cluster::catchUp()
{
    m_peers.dropSilent();
}

void Cluster::endTurn()
{
    if (const BanChanges heard = m_bans.takeHeard(); !heard.empty()) {
        localOperator().changeBansHere(heard);
        if (m_setup.bansHeard)
            m_setup.bansHeard(heard);
    }
    m_entrances.giveCredit();
    m_directory.publish();
    m_peers.flush();

    const bool hasBroker = m_peers.membership().hasBroker(m_context.state.now);
    if (std::exchange(m_hadBroker, hasBroker) != hasBroker)
        report(hasBroker ? u"the broker answers"_s : u"the broker does not answer"_s);
}

// Other nodes

void Cluster::linked(NodeId node)
{
    report(u"node %1 is linked"_s.arg(node));
    m_bans.sendAllTo(node);
    m_directory.sendAllTo(node);
}

void Cluster::unlinked(NodeId node, const QString &why)
{
    report(u"node %1 is lost: %2"_s.arg(node).arg(why));
    m_directory.forget(node);
    m_visitors.forget(node);
    m_visits.forget(node);
    m_entrances.forget(node);
    m_exits.forget(node);
}

void Cluster::received(NodeId from, const wire::Frame &frame)
{
    constexpr wire::PacketType FirstClusterType{0xC000};
    if (wire::isCounted(frame.type) && frame.type < FirstClusterType)
        return wire::hasType<wire::RoomRequest>(frame.type) ? m_visitors.request(from, frame)
                                                            : m_visits.deliver(from, frame);
    [[maybe_unused]] const bool known =
        offer<VisitorPacket>(frame, [&](const auto &packet) { m_visitors.handle(from, packet); })
        || offer<VisitPacket>(frame, [&](const auto &packet) { m_visits.handle(from, packet); })
        || offer<EntrancePacket>(frame, [&](const auto &packet) { m_entrances.handle(packet); })
        || offer<ExitPacket>(frame, [&](const auto &packet) { m_exits.handle(packet); })
        || offer<DirectoryPacket>(frame, [&](const auto &packet) { m_directory.handle(packet); })
        || offer<OwnPacket>(frame, [&](const auto &packet) { this->handle(from, packet); });
}

void Cluster::handle(NodeId from, const WhereToCreate &question)
{
    m_peers.send(from, CreateAt{question.session, m_matchmaker.answer(question, from, m_context.state.now)});
}

void Cluster::handle(NodeId /*from*/, const Kick &kick)
{
    if (nodeOf(kick.session) == m_setup.node)
        localOperator().kick(kick.session);
}

void Cluster::handle(NodeId /*from*/, const BanNews &news)
{
    m_bans.handle(news);
}

void Cluster::handle(NodeId /*from*/, const wire::Notice &notice)
{
    localOperator().notifyHere(notice);
}

// The operator

bool Cluster::takeKick(SessionId id)
{
    if (m_directory.knows(id))
        m_peers.send(nodeOf(id), Kick{id});
    return m_directory.knows(id);
}

RoomId Cluster::roomOf(SessionId id) const
{
    const auto visit = m_visits.all().find(id);
    return visit == m_visits.all().end() ? RoomId{} : visit->second.room();
}

bool Cluster::playsElsewhere() const
{
    return std::ranges::any_of(
        m_visits.all(), [this](const auto &visit) { return m_directory.isPlaying(visit.second.room()); });
}

admin::ClusterStatus Cluster::status() const
{
    using State = admin::NodeRow::State;
    const CoreState &state = m_context.state;
    admin::ClusterStatus status{m_setup.node, m_peers.membership().hasBroker(state.now)};
    status.nodes.append(
        {m_setup.node, State::Up, std::ssize(state.sessions.all()), std::ssize(state.rooms.all())});
    for (const auto &[node, peer] : m_peers.all()) {
        const Directory::Counts counts = m_directory.countsOf(node);
        status.nodes.append({node,
                             m_peers.isResponsive(node) ? State::Up
                             : peer.linked              ? State::Silent
                                                        : State::Lost,
                             counts.sessions, counts.rooms, toMilliseconds(state.now - peer.heardAt),
                             peer.link.backlog()});
    }
    std::ranges::sort(status.nodes, {}, &admin::NodeRow::id);
    return status;
}

void Cluster::report(const QString &text) const
{
    m_context.state.report({.kind = admin::Event::Kind::Cluster, .detail = text});
}

} // namespace muster::cluster
