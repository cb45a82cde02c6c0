#pragma once

#include "Listener.h"
#include "TransportSettings.h"

#include <memory>
#include <vector>

namespace muster {

/// All of a server's listeners, and what they share.
class Listeners
{
public:
    Listeners(CoreDriver &driver, IoPath path, TransportSettings settings);

    /// Opens all or none, and returns where they really listen.
    Result<QList<Endpoint>> open(const QList<Endpoint> &endpoints);
    void close() { m_listeners.clear(); }
    bool isOpen() const { return !m_listeners.empty(); }

    /// Reads the files named in the settings again. What fails to load stays as it was.
    std::optional<Failure> reload();

private:
    CoreDriver &m_driver;
    IoPath m_path;
    TransportSettings m_settings;
    std::vector<std::unique_ptr<Listener>> m_listeners;
};

} // namespace muster
