#pragma once

#include "TransportSettings.h"
#include "text/Endpoint.h"

#include <QSslConfiguration>
#include <QTcpSocket>

#include <memory>

namespace muster {

class Framing;
class UpgradeRequest;

/// A connection that is ready to carry packets.
struct Arrival {
    std::unique_ptr<QTcpSocket> socket;
    RemoteKey remote;
    Framing *framing = nullptr; ///< A child of the socket, for WebSocket.
};

/// Takes one connection through TLS, the WebSocket upgrade or both. It keeps no time; destroying it cuts the
/// connection.
class Handshake : public QObject
{
    Q_OBJECT

public:
    /// As HTTP numbers them.
    enum class HttpStatus { BadRequest = 400, Forbidden = 403, Timeout = 408, TooLarge = 431, Busy = 503 };

    Handshake(qintptr descriptor, Endpoint listener, const TransportSettings &settings,
              const QSslConfiguration &tls);
    ~Handshake() override;

    const RemoteKey &remote() const { return m_arrival.remote; }

    /// From the handler of succeeded().
    Arrival takeArrival();

    /// Fails, telling the peer why as far as it can understand yet.
    void refuse(HttpStatus refusal, const QString &reason);

signals:
    /// One of these comes, once. Neither handler may delete the handshake at once.
    void succeeded();
    void failed(const QString &reason); ///< Without a reason where the peer just left.

private:
    enum class Step { FirstBytes, Tls, Request, Upgrade, Over };

    void advance();
    void readFirstBytes();
    void readRequest();
    void upgrade(const UpgradeRequest &request);
    void succeed();
    void fail(const QString &reason);
    QTcpSocket &socket() const { return *m_arrival.socket; }

    Endpoint m_listener;
    const TransportSettings &m_settings;
    QSslConfiguration m_tls;
    Arrival m_arrival;
    Step m_step = Step::FirstBytes;
    bool m_speaksHttp = false;
};

} // namespace muster
