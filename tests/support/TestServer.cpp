#include "TestServer.h"

#include <QLoggingCategory>

namespace muster::test {
namespace {

ServerSettings onFreePorts(ServerSettings settings)
{
    for (Endpoint &endpoint : settings.listen) {
        if (endpoint.port == Endpoint::DefaultPort)
            endpoint.port = 0;
    }
    return settings;
}

} // namespace

TestServer::TestServer(ServerSettings settings) : m_server(onFreePorts(std::move(settings)))
{
    QLoggingCategory::setFilterRules("muster.*.info=false");
    const Result<QStringList> urls = m_server.start();
    if (!urls)
        qFatal("%s", qPrintable(urls.problem()));
    m_endpoint = *Endpoint::parse(urls->first());
}

admin::Admin &TestServer::admin()
{
    if (!m_admin) {
        m_admin = std::make_unique<LocalAdmin>(m_server);
        QObject::connect(m_admin.get(), &admin::Admin::updated,
                         [this](const admin::Update &update) { m_status = update.status; });
    }
    return *m_admin;
}

const admin::Status &TestServer::status()
{
    admin();
    return m_status;
}

} // namespace muster::test
