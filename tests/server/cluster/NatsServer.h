#pragma once

#include <QProcess>
#include <QRegularExpression>
#include <QStandardPaths>

namespace muster::test {

/// A `nats-server` on a free loopback port, killed when this is destroyed.
class NatsServer
{
public:
    static QString program()
    {
        const QString onPath = QStandardPaths::findExecutable("nats-server");
        return onPath.isEmpty() ? QStandardPaths::findExecutable("nats-server", {"/usr/sbin"}) : onPath;
    }

    explicit NatsServer(const QStringList &options = {}) { start(options); }
    ~NatsServer() { kill(); }

    /// Waits until it listens: after kill(), on the same port.
    void start(const QStringList &options = {})
    {
        m_process.setProcessChannelMode(QProcess::MergedChannels);
        m_process.start(program(), QStringList{"--addr", "127.0.0.1", "--port", m_port} + options);
        m_log.clear();
        while (!log().contains("Server is ready")) {
            if (!m_process.waitForReadyRead())
                qFatal("nats-server did not start: %s", qPrintable(log()));
        }
        m_port = QRegularExpression(R"(client connections on \S+:(\d+))").match(log()).captured(1);
    }

    void kill()
    {
        m_process.kill();
        m_process.waitForFinished();
    }

    QString url(const QString &start = "nats://127.0.0.1") const { return start + ':' + m_port; }
    QString log() { return m_log += m_process.readAll(); }

private:
    QProcess m_process;
    QString m_port = "-1";
    QString m_log;
};

} // namespace muster::test
