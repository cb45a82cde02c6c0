#include "LocalAdmin.h"

#include "Execute.h"

#include <QTimer>

namespace muster {

LocalAdmin::LocalAdmin(ServerThread &server) : m_server(server), m_observer(server)
{
    connect(&m_observer, &Observer::updated, this, [this](const admin::Update &update) {
        QTimer::singleShot(Observer::suggestedPause(update.status), &m_observer, &Observer::request);
        emit updated(update);
    });
    m_observer.request();
}

void LocalAdmin::execute(const admin::Command &command)
{
    const admin::Answer answer = muster::execute(command, m_server, &m_observer);
    QMetaObject::invokeMethod(
        this, [this, answer] { emit answered(answer); }, Qt::QueuedConnection);
}

} // namespace muster
