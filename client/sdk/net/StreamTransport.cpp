#include "net/StreamTransport.h"

#include "net/Stream.h"
#include "util/Time.h"

#include <QTimer>

namespace muster::sdk {
namespace {

constexpr auto Linger = 5s;

} // namespace

StreamTransport::StreamTransport(Stream *stream, const std::function<void()> &notify)
    : QObject(stream->parent()), m_stream(stream)
{
    connect(stream, &Stream::received, this, [this, notify](const QByteArray &bytes) {
        m_input += bytes;
        notify();
    });
    connect(stream, &Stream::failed, this, [this, notify](const QString &sentence) {
        m_failure = m_failure.value_or(sentence);
        notify();
    });
    stream->open();
}

StreamTransport::~StreamTransport()
{
    delete m_stream;
}

void StreamTransport::write(QByteArrayView bytes)
{
    if (!m_failure)
        m_stream->write(bytes);
}

/// The server closes after a Goodbye. Closing first, with input unread, would send a reset that can destroy
/// it.
void StreamTransport::close()
{
    if (m_failure)
        return;
    Stream *stream = std::exchange(m_stream, nullptr);
    stream->disconnect(this);
    connect(stream, &Stream::failed, stream, &QObject::deleteLater);
    QTimer::singleShot(Linger, stream, &QObject::deleteLater);
}

} // namespace muster::sdk
