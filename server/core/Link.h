#pragma once

#include <QByteArrayView>

#include <span>

namespace muster {

/// The sending half of a byte stream to one client. The core owns it and calls it only from Core::endTurn();
/// it must not call back into the core from these functions. Destroying it closes the stream at once.
class Link
{
public:
    virtual ~Link() = default;

    /// Takes what it can of `pieces`, in order, and returns how many bytes. Having taken fewer than all, it
    /// calls Core::drained() when it can take more. A failed stream shows as Core::lost(), not here.
    virtual qsizetype write(std::span<const QByteArrayView> pieces) = 0;

    /// Nothing more will be written: the peer sees the end of the stream after what it was sent.
    virtual void finish() = 0;
};

} // namespace muster
