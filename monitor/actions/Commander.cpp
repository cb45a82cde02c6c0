#include "actions/Commander.h"

namespace muster::monitor {

Commander::Commander(admin::Admin &admin, QObject *parent) : QObject(parent), m_admin(admin)
{
    connect(&admin, &admin::Admin::answered, this, &Commander::deliver);
}

void Commander::send(const admin::Command &command, QObject *context, const Handler &handler)
{
    m_waiting.enqueue({context, handler});
    m_admin.execute(command);
}

void Commander::deliver(const admin::Answer &answer)
{
    const Waiting waiting = m_waiting.isEmpty() ? Waiting() : m_waiting.dequeue();
    if (!waiting.context || !waiting.handler(answer))
        emit answered(answer);
}

} // namespace muster::monitor
