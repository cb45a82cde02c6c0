#pragma once

#include "Peer.h"

#include <QMap>
#include <QUrl>

namespace muster::test {

inline QByteArray scrape(const QUrl &url)
{
    Peer scraper(quint16(url.port()));
    scraper.socket.disconnect();
    scraper.sendBytes("GET " + url.path().toUtf8() + " HTTP/1.0\r\n\r\n");
    waitUntil([&] { return scraper.isClosed(); });
    const QByteArray response = scraper.socket.readAll();
    return response.mid(response.indexOf("\r\n\r\n") + 4);
}

/// Keyed by name and labels, without the quotes: `muster_sessions{state=away}`.
inline QMap<QByteArray, double> samplesAt(const QUrl &url)
{
    QMap<QByteArray, double> samples;
    for (QByteArray &line : scrape(url).split('\n')) {
        if (line.startsWith("muster_"))
            samples.insert(line.replace('"', "").split(' ').first(), line.split(' ').last().toDouble());
    }
    return samples;
}

} // namespace muster::test
