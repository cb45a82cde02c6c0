#pragma once

#include "ConnectionFilter.h"
#include "SocketLink.h"
#include "TransportSettings.h"

namespace muster {

class UpgradeRequest;

/// Takes one connection through whichever it needs of a PROXY header, TLS and the WebSocket upgrade. It keeps
/// no time, and reads only when told to; destroying it cuts the connection.
class Handshake
{
public:
    enum class HttpStatus {
        Ok = 200,
        BadRequest = 400,
        Forbidden = 403,
        Timeout = 408,
        TooOften = 429,
        TooLarge = 431,
        Busy = 503
    };

    enum class Step {
        ProxyHeader,
        FirstBytes,
        Queued, ///< TLS has been asked for, and waits for beginTls().
        Tls,
        Request,
        Health,    ///< A balancer waits for answerHealth().
        Closing,   ///< It has had its answer. What it still sends is discarded, so as not to reset that away.
        Succeeded, ///< It waits for takeArrival().
        Ended,
    };

    /// What the handshakes of one listener share.
    struct Rules {
        Endpoint listener;
        const TransportSettings &settings;
        ConnectionFilter &filter;
    };

    Handshake(std::unique_ptr<Socket> socket, const Rules &rules);

    /// Screens the peer's address. The socket must have an owner by now.
    void start();
    void read();
    void beginTls(const TlsContext &context);
    void answerHealth(bool isReady);

    /// Tells the peer why, as far as it can understand yet.
    void refuse(HttpStatus status, const QString &reason);

    Step step() const { return m_step; }
    bool hasCostWork() const { return m_hasWritten && m_step < Step::Closing; }
    const RemoteKey &remote() const { return m_arrival.remote; }
    Socket &socket() const { return *m_arrival.socket; }

    /// Why it was refused or failed, once.
    QString takeProblem() { return std::exchange(m_problem, {}); }
    Arrival takeArrival();

private:
    void screen();
    void advance();
    void take(std::span<char> input);
    void readProxyHeader();
    void readFirstBytes();
    void readRequest();
    void upgrade(const UpgradeRequest &request, qsizetype size);
    void close(const QByteArray &lastWords);
    void send(ByteView plain);
    void write(const std::string &bytes);

    const Rules &m_rules;
    Arrival m_arrival;
    QByteArray m_held;        ///< Input that no step has used, through TLS once that has begun.
    qsizetype m_searched = 0; ///< How much of it cannot hold the end of a request.
    QString m_problem;
    Step m_step = Step::FirstBytes;
    bool m_speaksHttp = false;
    bool m_wantsBody = true;
    bool m_asksIfReady = false;
    bool m_hasWritten = false;
};

} // namespace muster
