#pragma once

#include <QByteArrayView>
#include <QString>

#include <optional>
#include <span>

namespace muster::bench {

/// A byte stream on a descriptor that never blocks. The rest of the load tester knows no more of a transport
/// than this. Destroying it drops the link without a farewell.
class Stream
{
public:
    virtual ~Stream() = default;

    virtual int descriptor() const = 0;

    /// What has arrived, which may be no bytes; or nothing once the stream has ended.
    virtual std::optional<QByteArrayView> read(std::span<char> buffer) = 0;

    /// How many bytes were taken. A failure shows in read(), after whatever the server said last.
    virtual qsizetype write(QByteArrayView bytes) = 0;

    /// A sentence that says why the stream ended.
    virtual QString problem() const = 0;
};

} // namespace muster::bench
