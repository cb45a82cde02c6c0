#pragma once

#include "admin/Admin.h"

#include <QPointer>
#include <QQueue>

#include <functional>

namespace muster::monitor {

/// Sends commands, and brings each answer to the part of the window that waits for it.
class CommandSender : public QObject
{
    Q_OBJECT

public:
    /// Returns whether it has dealt with the answer, so that the window need not show it.
    using Handler = std::function<bool(const admin::Answer &)>;

    CommandSender(admin::Admin &admin, QObject *parent);

    /// `handler` is called only if `context` still lives.
    void send(const admin::Command &command, QObject *context = nullptr, const Handler &handler = {});

signals:
    /// An answer that no handler dealt with.
    void answered(const muster::admin::Answer &answer);

private:
    struct Waiting {
        QPointer<QObject> context;
        Handler handler;
    };

    void deliver(const admin::Answer &answer);

    admin::Admin &m_admin;
    QQueue<Waiting> m_waiting;
};

inline bool isDone(const admin::Answer &answer)
{
    return answer.outcome == admin::Answer::Outcome::Done;
}

} // namespace muster::monitor
