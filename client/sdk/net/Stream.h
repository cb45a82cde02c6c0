#pragma once

#include "util/Endpoint.h"

#include <QAbstractSocket>
#include <QDeadlineTimer>
#include <QSslError>

namespace muster::sdk {

/// A connection that carries bytes, over one of Qt's kinds of socket.
class Stream : public QObject
{
    Q_OBJECT

public:
    Stream(Endpoint server, QObject &owner);

    /// Dials. It may fail before this returns.
    virtual void open() = 0;

    /// Bytes wait until the handshakes are over.
    void write(QByteArrayView bytes);

    /// Blocks until what was written has left and the server has closed, or it is too late.
    void finish(QDeadlineTimer deadline);

signals:
    void received(const QByteArray &bytes);

    /// May come more than once. The first says most.
    void failed(const QString &sentence);

protected:
    virtual void send(QByteArrayView bytes) = 0;

    /// The socket at the bottom, once there is one.
    virtual QAbstractSocket *socket() = 0;

    const Endpoint &server() const { return m_server; }
    void becomeReady();
    void fail(QAbstractSocket::SocketError error, const QString &detail);
    void refuseCertificate(const QList<QSslError> &errors);

private:
    QString explain(QAbstractSocket::SocketError error, const QString &detail) const;

    Endpoint m_server;
    QByteArray m_waiting;
    bool m_ready = false;
};

} // namespace muster::sdk
