#pragma once

#include "ServerSettings.h"

#include <QThread>

namespace muster {

class Host;

/// A server on a thread of its own, so that nothing its owner does can delay the players.
class Server : public QObject
{
    Q_OBJECT

public:
    explicit Server(const ServerSettings &settings);

    /// Says Goodbye to everyone, and waits up to a second for that to be read.
    ~Server() override;

    /// Opens the listeners and returns their URLs.
    Result<QStringList> start();

signals:
    /// After each successful start, whoever asked for it.
    void listening(const QStringList &urls);

private:
    friend class LocalAdmin;

    void runAndWait(const std::function<void()> &job);

    QThread m_thread;
    QObject m_threadContext; ///< Lives on m_thread.
    Host *m_host = nullptr;  ///< Made, used and deleted there.
};

} // namespace muster
