#pragma once

#include "CoreDriver.h"

class QTcpSocket;

namespace muster {

/// The portable link: a QTcpSocket, or a QSslSocket that is past its handshake.
class SocketLink : public DrivenLink
{
public:
    /// Takes a connected socket, which may hold input already.
    explicit SocketLink(std::unique_ptr<QTcpSocket> socket);
    ~SocketLink() override;

    qsizetype write(std::span<const ByteView> pieces) override;
    void finish() override;
    void setReading(bool on) override;

protected:
    virtual void send(const QByteArray &bytes);
    virtual void read();

    /// Reports the link lost, after the input that it still holds.
    void giveUp();

    QTcpSocket &socket() { return *m_socket; }

private:
    void wake();
    void attend();
    void bytesWritten();

    std::unique_ptr<QTcpSocket> m_socket;
    bool m_reading = true;
    bool m_woken = false;
    bool m_full = false;
    bool m_finishing = false;
    bool m_broken = false;
};

} // namespace muster
