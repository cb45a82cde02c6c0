#pragma once

#include "IoPath.h"
#include "Listener.h"
#include "TransportSettings.h"

#include <memory>
#include <vector>

namespace muster {

class CoreDriver;
class HandshakeThread;
struct Arrival;

/// All of a server's listeners. Whatever the transport, the core gets a link that is ready to carry packets.
class Listeners
{
public:
    Listeners(CoreDriver &driver, IoPath path, TransportSettings settings);
    ~Listeners();

    /// Opens all or none, and returns where they really listen.
    Result<QList<Endpoint>> open(const QList<Endpoint> &endpoints);
    void close();
    bool isOpen() const { return !m_plain.empty() || m_handshakes; }

    /// Reads the files named in the settings again. What fails to load stays as it was.
    std::optional<Failure> reload();

private:
    Result<Endpoint> openPlain(const Endpoint &endpoint);
    Result<Endpoint> openWithHandshake(const Endpoint &endpoint);
    std::optional<Failure> loadCertificate();
    void adopt(qintptr descriptor);
    void admit(Arrival arrival);

    CoreDriver &m_driver;
    IoPath m_path;
    TransportSettings m_settings;
    std::vector<std::unique_ptr<Listener>> m_plain;
    std::unique_ptr<HandshakeThread> m_handshakes; ///< Has the other listeners.
    bool m_hasCertificate = false;
};

} // namespace muster
