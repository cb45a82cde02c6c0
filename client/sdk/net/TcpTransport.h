#pragma once

#include "protocol/Transport.h"

#include <QObject>

#include <functional>

class QTcpSocket;

namespace muster::sdk {

class TcpTransport : public QObject, public Transport
{
public:
    /// `owner` keeps the socket while it closes. `notify` is called when there is input or a failure.
    TcpTransport(const Endpoint &server, QObject &owner, const std::function<void()> &notify);
    ~TcpTransport() override;

    void write(QByteArrayView bytes) override;
    QByteArray read() override { return std::exchange(m_input, {}); }
    std::optional<QString> failure() const override { return m_failure; }
    void close() override;

    /// Blocks, for about a second at most, while the sockets that `owner` keeps deliver their last bytes.
    static void finishClosing(QObject &owner);

private:
    QTcpSocket *m_socket; ///< Null once it closes on its own.
    QByteArray m_input;
    std::optional<QString> m_failure;
};

} // namespace muster::sdk
