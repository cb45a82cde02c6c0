#include "AdminConnection.h"

#include "Execute.h"
#include "ServerThread.h"

namespace muster {
namespace {

using namespace Qt::StringLiterals;

constexpr qint64 ReadSize = 1024;
constexpr qint64 MaxUnsent = 64 * 1024;

} // namespace

AdminConnection::AdminConnection(ServerThread &server, std::unique_ptr<remote::Channel> channel,
                                 std::optional<QByteArray> token, const AdminTimeouts &timeouts,
                                 QObject *parent)
    : QObject(parent), m_server(server), m_observer(server), m_channel(std::move(channel)),
      m_end(std::move(token)), m_idleTimeout(timeouts.idle)
{
    for (QTimer *timer : {&m_deadline, &m_pause, &m_nextServe})
        timer->setSingleShot(true);
    connect(&m_deadline, &QTimer::timeout, this, [this] {
        refuse(m_end.isAdmitted() ? u"the client was silent for too long"_s : u"no login came in time"_s);
    });
    connect(&m_pause, &QTimer::timeout, this, &AdminConnection::serve);
    connect(&m_nextServe, &QTimer::timeout, this, &AdminConnection::serve);
    connect(&m_observer, &Observer::updated, this, &AdminConnection::sendUpdate);
    connect(m_channel.get(), &remote::Channel::readable, this, &AdminConnection::noteProgress);
    connect(m_channel.get(), &remote::Channel::written, this, &AdminConnection::noteProgress);
    connect(m_channel.get(), &remote::Channel::closed, this, &AdminConnection::end);
    m_deadline.start(timeouts.login);
    m_nextServe.start();
}

void AdminConnection::refuse(const QString &why)
{
    m_end.refuse(why);
    flush();
}

bool AdminConnection::isBackedUp() const
{
    return m_channel->unsent() > MaxUnsent;
}

void AdminConnection::serve()
{
    if (m_ended || isBackedUp())
        return;
    readRequests();
    flush();
    requestUpdateIfDue();
}

void AdminConnection::readRequests()
{
    const QByteArray bytes = m_channel->read(ReadSize);
    if (!bytes.isEmpty())
        m_nextServe.start();
    const bool wasAdmitted = m_end.isAdmitted();
    const QList<remote::Request> requests = m_end.receive(bytes);
    if (!wasAdmitted && m_end.isAdmitted() && !m_end.refusal()) {
        m_deadline.start(m_idleTimeout);
        emit admitted();
    }
    for (const remote::Request &request : requests) {
        if (!m_ended)
            std::visit([this](const auto &each) { handle(each); }, request);
    }
}

void AdminConnection::handle(const remote::AskStatus & /*ask*/)
{
    m_end.send(m_server.status());
}

void AdminConnection::handle(const remote::AskUpdate & /*ask*/)
{
    if (m_update == UpdateState::Unwanted)
        m_update = UpdateState::Wanted;
}

void AdminConnection::handle(const admin::Command &command)
{
    m_end.send(execute(command, m_server, &m_observer));
}

void AdminConnection::requestUpdateIfDue()
{
    if (m_ended || m_update != UpdateState::Wanted || m_pause.isActive())
        return;
    m_update = UpdateState::Requested;
    m_observer.request();
}

void AdminConnection::sendUpdate(const admin::Update &update)
{
    m_update = UpdateState::Unwanted;
    m_pause.start(Observer::suggestedPause(update.status));
    m_end.send(update);
    flush();
}

void AdminConnection::flush()
{
    m_channel->write(m_end.takeOutput());
    if (m_end.refusal())
        end();
}

void AdminConnection::noteProgress()
{
    if (m_end.isAdmitted())
        m_deadline.start(m_idleTimeout);
    m_nextServe.start();
}

void AdminConnection::end()
{
    if (std::exchange(m_ended, true))
        return;
    m_channel->abort();
    deleteLater();
    emit ended(m_end.refusal().value_or(QString()));
}

} // namespace muster
