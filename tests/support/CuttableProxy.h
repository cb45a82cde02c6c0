#pragma once

#include <QTcpServer>

namespace muster::test {

/// Stands between clients and a server on loopback, and fails as a network does.
class CuttableProxy : public QTcpServer
{
public:
    explicit CuttableProxy(quint16 serverPort);

    quint16 port() const { return serverPort(); }
    QString url() const;

    /// Closes every link, at both ends.
    void cut();

    /// Stops every present link both ways, without closing it. New links work.
    void stall();

    /// While on, new links are closed at once.
    void setRefusing(bool refusing) { m_refusing = refusing; }

private:
    void bridge(QTcpSocket *client, quint16 serverPort);

    bool m_refusing = false;
};

} // namespace muster::test
