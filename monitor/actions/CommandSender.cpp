#include "actions/CommandSender.h"

namespace muster::monitor {

CommandSender::CommandSender(admin::Admin &admin, QObject *parent) : QObject(parent), m_admin(admin)
{
    connect(&admin, &admin::Admin::answered, this, &CommandSender::deliver);
}

void CommandSender::send(const admin::Command &command, QObject *context, const Handler &handler)
{
    m_waiting.enqueue({context, handler});
    m_admin.execute(command);
}

void CommandSender::deliver(const admin::Answer &answer)
{
    const Waiting waiting = m_waiting.isEmpty() ? Waiting() : m_waiting.dequeue();
    if (!waiting.context || !waiting.handler(answer))
        emit answered(answer);
}

} // namespace muster::monitor
