#pragma once

#include "util/Endpoint.h"

#include <QByteArray>

#include <memory>
#include <optional>

namespace muster::sdk {

/// One byte stream to a server, whatever carries it. It calls nobody back. Destroying it cuts the link.
class Transport
{
public:
    virtual ~Transport() = default;

    /// May be called at once: bytes wait until the link is up.
    virtual void write(QByteArrayView bytes) = 0;

    /// What has arrived since the last call.
    virtual QByteArray read() = 0;

    /// A sentence, once the link has ended or could not be made. Earlier bytes can still be read.
    virtual std::optional<QString> failure() const = 0;

    /// Lets what was written reach the server, for a bounded time, even after this object is gone.
    virtual void close() = 0;
};

class Dialer
{
public:
    virtual ~Dialer() = default;
    virtual std::unique_ptr<Transport> dial(const Endpoint &server) = 0;
};

} // namespace muster::sdk
