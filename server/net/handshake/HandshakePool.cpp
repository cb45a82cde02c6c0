#include "handshake/HandshakePool.h"

#include "Listener.h"
#include "text/LogCategories.h"
#include "text/Text.h"
#include "text/Units.h"

namespace muster {
namespace {

using namespace Qt::StringLiterals;
using Step = Handshake::Step;

constexpr int BeginningsInATurn = 8;
constexpr Duration LingerTime = 1s;

} // namespace

struct HandshakePool::Entry final : Socket::Owner {
    Entry(HandshakePool &pool, Id id, std::unique_ptr<Socket> socket, const Handshake::Rules &rules)
        : pool(pool), id(id), handshake(std::move(socket), rules)
    {
    }

    void readable() override
    {
        handshake.read();
        pool.settle(*this);
    }

    HandshakePool &pool;
    Id id;
    Handshake handshake;
    std::optional<Step> settled;
    Instant deadline = Never;
    AddressGroup group{};
    Worth worth;
};

HandshakePool::HandshakePool(Setup setup) : m_setup(std::move(setup))
{
    m_timer.setSingleShot(true);
    connect(&m_timer, &QTimer::timeout, this, &HandshakePool::expire);
}

HandshakePool::~HandshakePool() = default;

Result<Endpoint> HandshakePool::listen(const Endpoint &endpoint)
{
    m_rules.push_back({endpoint, m_setup.settings, m_setup.filter});
    auto *listener = new Listener(
        [this, &rules = m_rules.back()](qintptr descriptor) { accept(descriptor, rules); }, this);
    listener->allowLargeBatchesWhile(
        [this] { return std::ssize(m_entries) + m_delivered < m_setup.settings.maxHandshakes; });
    return listener->open(endpoint);
}

void HandshakePool::answerHealth(Id id, bool isReady)
{
    if (const auto found = m_entries.find(id);
        found != m_entries.end() && found->second->settled == Step::Health) {
        found->second->handshake.answerHealth(isReady);
        settle(*found->second);
    }
}

void HandshakePool::accept(qintptr descriptor, const Handshake::Rules &rules)
{
    const Id id = ++m_lastId;
    Entry &entry =
        *(m_entries[id] = std::make_unique<Entry>(*this, id, Socket::adopt(descriptor, m_setup.path), rules));
    entry.handshake.socket().setOwner(&entry);
    entry.handshake.start();
    setDeadline(entry, m_setup.settings.handshakeTimeout);
    settle(entry);
    makeRoom();
}

/// Follows each thing that a handshake does.
void HandshakePool::settle(Entry &entry)
{
    Handshake &handshake = entry.handshake;
    if (const QString problem = handshake.takeProblem();
        !problem.isEmpty() && m_refusalLines.take(Clock::now()))
        qCInfo(lcHandshake).noquote()
            << u"%1 was refused: %2"_s.arg(handshake.remote().toString(), printable(problem));
    index(entry);
    const Step step = handshake.step();
    if (std::exchange(entry.settled, step) == step)
        return;
    if (step == Step::Queued) {
        m_line.push_back(entry.id);
        attendSoon();
    } else if (step == Step::Health) {
        m_setup.askHealth(entry.id);
    } else if (step == Step::Closing) {
        setDeadline(entry, LingerTime);
    } else if (step == Step::Succeeded || step == Step::Ended) {
        handshake.socket().setReading(false);
        m_finished.push_back(entry.id);
        attendSoon();
    }
}

void HandshakePool::setDeadline(Entry &entry, Duration fromNow)
{
    m_deadlines.remove(entry.id, std::exchange(entry.deadline, Clock::now() + fromNow));
    m_deadlines.add(entry.id, entry.deadline);
    if (entry.deadline < m_timerDueAt) {
        m_timerDueAt = entry.deadline;
        m_timer.start(std::chrono::ceil<std::chrono::milliseconds>(fromNow));
    }
}

void HandshakePool::index(Entry &entry)
{
    const Handshake &handshake = entry.handshake;
    const bool isValuable = handshake.hasCostWork() || handshake.step() == Step::Succeeded;
    const qint64 rank = isValuable                         ? std::numeric_limits<qint64>::max()
                        : handshake.step() == Step::Queued ? qint64(~entry.id >> 2)
                                                           : 0;
    if (entry.settled && entry.worth.first == rank && entry.group == handshake.remote().group())
        return;
    unindex(entry);
    entry.worth = {rank, entry.id};
    entry.group = handshake.remote().group();
    std::set<Worth> &own = m_byAddress[entry.group];
    if (!own.empty())
        m_victims.erase({-std::ssize(own), *own.begin()});
    own.insert(entry.worth);
    m_victims.emplace(-std::ssize(own), *own.begin());
}

void HandshakePool::unindex(const Entry &entry)
{
    if (!entry.settled)
        return;
    std::set<Worth> &own = m_byAddress.at(entry.group);
    m_victims.erase({-std::ssize(own), *own.begin()});
    own.erase(entry.worth);
    if (own.empty())
        m_byAddress.erase(entry.group);
    else
        m_victims.emplace(-std::ssize(own), *own.begin());
}

void HandshakePool::attendSoon()
{
    if (!std::exchange(m_willAttend, true))
        QMetaObject::invokeMethod(this, &HandshakePool::attend, Qt::QueuedConnection);
}

/// Between two of these, the event loop reads what the handshakes under way have been sent.
void HandshakePool::attend()
{
    m_willAttend = false;
    for (const Id id : std::exchange(m_finished, {})) {
        const auto found = m_entries.find(id);
        if (found != m_entries.end() && found->second->settled == Step::Succeeded) {
            ++m_delivered;
            m_setup.deliver(found->second->handshake.takeArrival());
        }
        remove(id);
    }
    for (int begun = 0; begun < BeginningsInATurn && !m_line.empty(); m_line.pop_front()) {
        const auto found = m_entries.find(m_line.front());
        if (found == m_entries.end() || found->second->settled != Step::Queued || !m_tls)
            continue;
        ++begun;
        setDeadline(*found->second, m_setup.settings.handshakeTimeout);
        found->second->handshake.beginTls(*m_tls);
        settle(*found->second);
    }
    if (!m_line.empty())
        attendSoon();
}

void HandshakePool::makeRoom()
{
    if (std::ssize(m_entries) + m_delivered > m_setup.settings.maxHandshakes)
        dismiss(m_victims.begin()->second.second, Handshake::HttpStatus::Busy,
                u"Too many handshakes are under way"_s);
}

void HandshakePool::expire()
{
    const QString late =
        u"The handshake took more than "_s + formatDuration(m_setup.settings.handshakeTimeout);
    while (const std::optional<Id> id = m_deadlines.takeDue(Clock::now())) {
        // A pause of this process is no fault of the peer's.
        Entry &entry = *m_entries.at(*id);
        const std::optional<Step> before = entry.settled;
        if (before < Step::Succeeded)
            entry.readable();
        if (entry.settled == before && before != Step::Succeeded)
            dismiss(*id, Handshake::HttpStatus::Timeout, late);
        else if (entry.settled < Step::Closing)
            setDeadline(entry, m_setup.settings.handshakeTimeout);
    }
    m_timerDueAt = m_deadlines.next();
    if (m_timerDueAt != Never)
        m_timer.start(std::chrono::ceil<std::chrono::milliseconds>(
            std::max<Duration>(m_timerDueAt - Clock::now(), 0s)));
}

void HandshakePool::dismiss(Id id, Handshake::HttpStatus status, const QString &reason)
{
    Entry &entry = *m_entries.at(id);
    entry.handshake.refuse(status, reason);
    settle(entry);
    remove(id);
}

void HandshakePool::remove(Id id)
{
    if (const auto removed = m_entries.extract(id)) {
        unindex(*removed.mapped());
        m_deadlines.remove(id, removed.mapped()->deadline);
    }
}

} // namespace muster
