#pragma once

#include "Peer.h"

#include <QMap>
#include <QUrl>

namespace muster::test {

/// The whole HTTP response.
inline QByteArray responseTo(const QByteArray &request, const QUrl &url)
{
    Peer scraper(Endpoint{.host = url.host(), .port = quint16(url.port())});
    scraper.socket.disconnect();
    scraper.sendBytes(request);
    waitUntil([&] { return scraper.isClosed(); });
    return scraper.socket.readAll();
}

inline QByteArray scrape(const QUrl &url)
{
    const QByteArray response = responseTo("GET " + url.path().toUtf8() + " HTTP/1.0\r\n\r\n", url);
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
