#include "Listeners.h"

namespace muster {

Listeners::Listeners(CoreDriver &driver, IoPath path, TransportSettings settings)
    : m_driver(driver), m_path(path), m_settings(std::move(settings))
{
}

Result<QList<Endpoint>> Listeners::open(const QList<Endpoint> &endpoints)
{
    QList<Endpoint> bound;
    for (const Endpoint &endpoint : endpoints) {
        m_listeners.push_back(std::make_unique<Listener>(m_driver, m_path));
        const Result<Endpoint> opened = m_listeners.back()->open(endpoint);
        if (!opened) {
            close();
            return Failure{opened.problem()};
        }
        bound.append(*opened);
    }
    return bound;
}

std::optional<Failure> Listeners::reload()
{
    return {};
}

} // namespace muster
