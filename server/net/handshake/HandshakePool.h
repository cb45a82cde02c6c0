#pragma once

#include "LogRation.h"
#include "handshake/Handshake.h"
#include "wire/Deadlines.h"

#include <QTimer>

#include <atomic>
#include <deque>

namespace muster {

/// Listeners that need a handshake, and their handshakes, on one thread.
///
/// Under more than it can do, it finishes those that it has begun: new TLS handshakes wait in line, and a few
/// begin in each turn. At the cap, the address with the most loses the one that has cost least, so that
/// abandoned ones keep no one else out.
class HandshakePool : public QObject
{
public:
    using Id = quint64; ///< Rises with time.

    struct Setup {
        TransportSettings settings;
        IoPath path;
        ConnectionFilter &filter;
        std::function<void(Arrival)> deliver; ///< Each counts towards the cap until release().
        std::function<void(Id)> askHealth;    ///< To be followed by answerHealth().
    };

    explicit HandshakePool(Setup setup);
    ~HandshakePool() override;

    Result<Endpoint> listen(const Endpoint &endpoint);
    void setTls(const TlsContext &tls) { m_tls = tls; }
    void answerHealth(Id id, bool isReady);

    /// From any thread.
    void release() { --m_delivered; }

private:
    /// The lowest goes first: the oldest that is silent, the newest in line, the oldest that has been
    /// answered.
    using Worth = std::pair<qint64, Id>;
    struct Entry;

    void accept(qintptr descriptor, const Handshake::Rules &rules);
    void settle(Entry &entry);
    void setDeadline(Entry &entry, Duration fromNow);
    void index(Entry &entry);
    void unindex(const Entry &entry);
    void attendSoon();
    void attend();
    void makeRoom();
    void expire();
    void dismiss(Id id, Handshake::HttpStatus status, const QString &reason);
    void remove(Id id);

    Setup m_setup;
    std::optional<TlsContext> m_tls;
    std::deque<Handshake::Rules> m_rules;
    std::map<Id, std::unique_ptr<Entry>> m_entries;
    std::map<AddressGroup, std::set<Worth>> m_byAddress;
    std::set<std::pair<qint64, Worth>> m_victims; ///< For each address: minus its count, and its least worth.
    std::deque<Id> m_line;
    std::vector<Id> m_finished;
    Deadlines<Id> m_deadlines;
    Id m_lastId = 0;
    std::atomic<qint64> m_delivered = 0;
    QTimer m_timer{this};
    Instant m_timerDueAt = Never;
    bool m_willAttend = false;
    LogRation m_refusalLines;
};

} // namespace muster
