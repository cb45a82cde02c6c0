#pragma once

#include "util/Time.h"

#include <QByteArrayView>
#include <QString>

#include <memory>
#include <optional>

namespace muster::bench {

/// A byte stream that never blocks. Destroying it drops the link without a farewell.
class Stream
{
public:
    virtual ~Stream() = default;

    /// What has arrived, which may be no bytes, valid until any stream is next read; or nothing once the
    /// stream has ended.
    virtual std::optional<QByteArrayView> read() = 0;

    /// How many bytes were taken. A failure shows in read(), after whatever the server said last.
    virtual qsizetype write(QByteArrayView bytes) = 0;

    /// A sentence that says why the stream ended.
    virtual QString problem() const = 0;
};

/// Opens streams to some servers and waits on them. The rest of the load tester knows no more of a transport
/// than this. Throws Failure where this machine cannot go on.
class Network
{
public:
    /// Must live for as long as the network is waited on. It may be called after dropping its stream.
    class Handler
    {
    public:
        virtual ~Handler() = default;
        virtual void read() = 0;
        /// A stream that took fewer bytes than it was offered can take more.
        virtual void flush() = 0;
    };

    virtual ~Network() = default;

    /// Players are dealt out to the servers in turn. The stream may still be connecting, and must not outlive
    /// the network.
    virtual std::unique_ptr<Stream> dial(int player, Handler &handler) = 0;

    /// Waits until something happens or `longest` has passed, and tells the handlers.
    virtual void wait(Duration longest) = 0;
};

} // namespace muster::bench
