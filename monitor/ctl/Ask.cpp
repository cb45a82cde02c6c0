#include "Ask.h"

#include "Connection.h"

#include <QEventLoop>

namespace muster::ctl {
namespace {

using remote::Connection;

template <typename Reply>
Result<Reply> ask(const remote::Target &target, const remote::Request &request,
                  void (Connection::*replied)(const Reply &))
{
    std::optional<Result<Reply>> result;
    QEventLoop loop;
    const auto finish = [&](const Result<Reply> &first) {
        result = result.value_or(first);
        loop.quit();
    };
    Connection connection(target);
    QObject::connect(&connection, &Connection::admitted, [&] { connection.send(request); });
    QObject::connect(&connection, replied, finish);
    QObject::connect(&connection, &Connection::lost, [&](const QString &why) { finish(Failure{why}); });
    loop.exec();
    return *result;
}

} // namespace

Result<admin::Status> askStatus(const remote::Target &target)
{
    return ask(target, remote::AskStatus{}, &Connection::statusArrived);
}

Result<admin::Update> askEverything(const remote::Target &target)
{
    return ask(target, remote::AskUpdate{}, &Connection::updated);
}

admin::Answer execute(const remote::Target &target, const admin::Command &command)
{
    if (const std::optional<admin::Answer> refusal = remote::refuseIfTooLarge(command))
        return *refusal;
    const Result<admin::Answer> answer = ask(target, command, &Connection::answered);
    return answer ? *answer : admin::Answer{admin::Answer::Outcome::Unreachable, answer.problem()};
}

} // namespace muster::ctl
