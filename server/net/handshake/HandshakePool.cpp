#include "handshake/HandshakePool.h"

#include "Listener.h"
#include "text/Text.h"
#include "text/Units.h"

#include <QLoggingCategory>

#include <algorithm>

namespace muster {
namespace {

using namespace Qt::StringLiterals;

Q_LOGGING_CATEGORY(lcHandshake, "muster.handshake", QtInfoMsg)

} // namespace

HandshakePool::HandshakePool(TransportSettings settings, Deliver deliver)
    : m_settings(std::move(settings)), m_deliver(std::move(deliver))
{
    m_timer.setSingleShot(true);
    connect(&m_timer, &QTimer::timeout, this, &HandshakePool::expire);
}

Result<Endpoint> HandshakePool::listen(const Endpoint &endpoint)
{
    auto *listener =
        new Listener([this, endpoint](qintptr descriptor) { begin(descriptor, endpoint); }, this);
    return listener->open(endpoint);
}

void HandshakePool::begin(qintptr descriptor, const Endpoint &listener)
{
    const Id id = ++m_lastId;
    auto owned = std::make_unique<Handshake>(descriptor, listener, m_settings, m_tls);
    Handshake *handshake = owned.get();
    connect(handshake, &Handshake::succeeded, this, [this, id, handshake] {
        ++m_delivered;
        m_deliver(handshake->takeArrival());
        removeLater(id);
    });
    connect(handshake, &Handshake::failed, this, [this, id, handshake](const QString &reason) {
        log(handshake->remote(), reason);
        removeLater(id);
    });

    const AddressGroup group = handshake->remote().group();
    m_entries.emplace(id, Entry{std::move(owned), group, Clock::now() + m_settings.handshakeTimeout});
    m_byAddress[group].insert(id);
    makeRoom();
    if (!m_timer.isActive())
        expire();
}

void HandshakePool::makeRoom()
{
    if (std::ssize(m_entries) + m_delivered <= m_settings.maxHandshakes)
        return;
    const auto greed = [](const auto &group) {
        return std::pair(group.second.size(), ~*group.second.begin());
    };
    const std::set<Id> &most = std::ranges::max_element(m_byAddress, {}, greed)->second;
    refuse(*most.begin(), Handshake::HttpStatus::Busy, u"Too many handshakes are under way"_s);
}

void HandshakePool::expire()
{
    while (!m_entries.empty()) {
        const auto &[id, oldest] = *m_entries.begin();
        if (const Duration left = oldest.deadline - Clock::now(); left > 0s)
            return m_timer.start(std::chrono::ceil<std::chrono::milliseconds>(left));
        refuse(id, Handshake::HttpStatus::Timeout,
               u"The handshake took more than "_s + formatDuration(m_settings.handshakeTimeout));
    }
}

void HandshakePool::refuse(Id id, Handshake::HttpStatus refusal, const QString &reason)
{
    m_entries.at(id).handshake->refuse(refusal, reason);
    remove(id);
}

void HandshakePool::removeLater(Id id)
{
    QMetaObject::invokeMethod(
        this, [this, id] { remove(id); }, Qt::QueuedConnection);
}

void HandshakePool::remove(Id id)
{
    const auto removed = m_entries.extract(id);
    if (!removed)
        return;
    const auto group = m_byAddress.find(removed.mapped().group);
    group->second.erase(id);
    if (group->second.empty())
        m_byAddress.erase(group);
}

void HandshakePool::log(const RemoteKey &remote, const QString &reason)
{
    if (!reason.isEmpty() && m_refusalLines.take(Clock::now()))
        qCInfo(lcHandshake).noquote() << u"%1 was refused: %2"_s.arg(remote.toString(), printable(reason));
}

} // namespace muster
