#pragma once

#include "Target.h"
#include "admin/Admin.h"

#include <deque>

namespace muster::remote {

class Connection;

/// The admin interface of a server in another process. It attaches once the event loop runs and again
/// whenever the server was lost. detached() is emitted at each loss, and whenever the cause changes.
class RemoteAdmin : public admin::Admin
{
    Q_OBJECT

public:
    explicit RemoteAdmin(Target target, QObject *parent = nullptr);

    /// While detached, the answer is Unreachable: no command is kept for a later server.
    void execute(const admin::Command &command) override;

private:
    void attach();
    void onAdmitted();
    void onUpdate(const admin::Update &update);
    void onAnswer(const admin::Answer &answer);
    void onLost(const QString &why);
    void emitReadyAnswers();

    Target m_target;
    Connection *m_connection = nullptr;
    bool m_attached = false;
    QString m_problem; ///< As last told by detached().
    Duration m_retryAfter{};
    std::deque<std::optional<admin::Answer>> m_answers; ///< One for each command; empty until it is known.
};

} // namespace muster::remote
