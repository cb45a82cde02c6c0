#pragma once

class QThread;

namespace muster {

enum class IoPath {
    Tuned,    ///< epoll and bare descriptors. Linux only; elsewhere the same as Portable.
    Portable, ///< Qt's own event dispatcher and QTcpSocket.
};

/// Starts `thread` with the event dispatcher that `path` calls for.
void startThread(QThread &thread, IoPath path);

} // namespace muster
