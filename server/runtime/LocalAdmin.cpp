#include "LocalAdmin.h"

#include <QTimer>

namespace muster {

LocalAdmin::LocalAdmin(ServerThread &server) : m_observer(server)
{
    connect(&m_observer, &Observer::updated, this, [this](const admin::Update &update) {
        QTimer::singleShot(Observer::suggestedPause(update.status), &m_observer, &Observer::request);
        emit updated(update);
    });
    m_observer.request();
}

void LocalAdmin::execute(const admin::Command &command)
{
    const admin::Answer answer = m_observer.execute(command);
    QMetaObject::invokeMethod(
        this, [this, answer] { emit answered(answer); }, Qt::QueuedConnection);
}

} // namespace muster
