#pragma once

#include "AdminPackets.h"
#include "wire/PacketReader.h"

namespace muster::remote {

/// The server's end of one admin connection, without a socket or a clock.
class ServerEnd
{
public:
    /// Without a token, any Login is admitted.
    explicit ServerEnd(std::optional<QByteArray> token);

    /// The requests that `bytes` complete. None before the client is admitted, or after it is refused.
    QList<Request> receive(QByteArrayView bytes);

    void send(const admin::Answer &answer);
    void send(const admin::Status &status);
    void send(const admin::Update &update);

    /// Tells the client why it is turned away. The link should close once the output is written.
    void refuse(const QString &why);

    QByteArray takeOutput() { return std::exchange(m_output, {}); }

    bool isAdmitted() const { return m_admitted; }
    const std::optional<QString> &refusal() const { return m_refusal; }

private:
    void logIn(const wire::Frame &frame);
    void read(const wire::Frame &frame, QList<Request> &requests);

    std::optional<QByteArray> m_token;
    wire::PacketReader m_reader{MaxRequestSize};
    QByteArray m_output;
    bool m_admitted = false;
    std::optional<QString> m_refusal;
};

} // namespace muster::remote
