#pragma once

#include <QProcess>

namespace muster::test {

/// The path of one of the project's programs.
QString programPath(const QString &name);

/// A headless `muster-server` on a free loopback port, killed when this is destroyed.
class ServerProcess : public QProcess
{
public:
    /// Waits until it listens or has exited. `prepare` runs in the child before the program does.
    explicit ServerProcess(const QStringList &options = {}, const std::function<void()> &prepare = {});
    ~ServerProcess() override;

    /// Empty and 0 if it did not start.
    QString url() const { return m_url; }
    quint16 port() const;

    /// Waits for the next line `WHAT on URL`. They come in the order listening, admin, metrics.
    QString nextUrl(const QString &what);

    void sendSignal(int number);

    /// All that it has written to standard error.
    QString log();

private:
    QString m_url;
    QByteArray m_log;
};

} // namespace muster::test
