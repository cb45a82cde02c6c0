#pragma once

#include "CoreDriver.h"

class QTcpSocket;

namespace muster {

/// The portable link: a QTcpSocket.
class SocketLink final : public DrivenLink
{
public:
    /// Takes a connected socket.
    explicit SocketLink(std::unique_ptr<QTcpSocket> socket);
    ~SocketLink() override;

    qsizetype write(std::span<const QByteArrayView> pieces) override;
    void finish() override;

private:
    void read();
    void bytesWritten();

    std::unique_ptr<QTcpSocket> m_socket;
    bool m_full = false;
    bool m_finishing = false;
};

} // namespace muster
