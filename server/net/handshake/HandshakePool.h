#pragma once

#include "LogRation.h"
#include "handshake/Handshake.h"

#include <QTimer>

#include <atomic>
#include <functional>
#include <map>
#include <set>

namespace muster {

/// The listeners that need a handshake, and the handshakes under way. Each has a deadline. At the cap, the
/// address with the most loses its oldest, so that abandoned ones keep no one else out.
class HandshakePool : public QObject
{
public:
    /// Is handed each success. That counts towards the cap until release().
    using Deliver = std::function<void(Arrival)>;

    HandshakePool(TransportSettings settings, Deliver deliver);

    Result<Endpoint> listen(const Endpoint &endpoint);
    void setTls(const QSslConfiguration &tls) { m_tls = tls; }

    /// From any thread.
    void release() { --m_delivered; }

private:
    using Id = quint64; ///< Rises with time.

    struct Entry {
        std::unique_ptr<Handshake> handshake;
        AddressGroup group;
        Instant deadline;
    };

    void begin(qintptr descriptor, const Endpoint &listener);
    void makeRoom();
    void expire();
    void refuse(Id id, Handshake::HttpStatus refusal, const QString &reason);
    void removeLater(Id id);
    void remove(Id id);
    void log(const RemoteKey &remote, const QString &reason);

    TransportSettings m_settings;
    Deliver m_deliver;
    QSslConfiguration m_tls;
    std::map<Id, Entry> m_entries;
    std::map<AddressGroup, std::set<Id>> m_byAddress;
    Id m_lastId = 0;
    std::atomic<qint64> m_delivered = 0;
    QTimer m_timer{this};
    LogRation m_refusalLines;
};

} // namespace muster
