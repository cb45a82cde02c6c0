#pragma once

#include "protocol/Transport.h"

#include <QObject>

#include <functional>

namespace muster::sdk {

class Stream;

/// Keeps what a Stream reports until the protocol asks for it.
class StreamTransport : public QObject, public Transport
{
public:
    /// Takes `stream`, but leaves it to its parent while it closes. `notify` is called when there is input or
    /// a failure.
    StreamTransport(Stream *stream, const std::function<void()> &notify);
    ~StreamTransport() override;

    void write(QByteArrayView bytes) override;
    QByteArray read() override { return std::exchange(m_input, {}); }
    std::optional<QString> failure() const override { return m_failure; }
    void close() override;

private:
    Stream *m_stream; ///< Null once it closes on its own.
    QByteArray m_input;
    std::optional<QString> m_failure;
};

} // namespace muster::sdk
