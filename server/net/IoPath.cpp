#include "IoPath.h"

#include "PortableSocket.h"

#include <QThread>

#ifdef Q_OS_LINUX
#include "linux/DescriptorSocket.h"
#endif

namespace muster {

void startThread(QThread &thread, [[maybe_unused]] IoPath path)
{
#ifdef Q_OS_LINUX
    if (path == IoPath::Tuned)
        thread.setEventDispatcher(new EpollDispatcher);
#endif
    thread.start();
}

std::unique_ptr<Socket> Socket::adopt(qintptr descriptor, [[maybe_unused]] IoPath path)
{
#ifdef Q_OS_LINUX
    if (path == IoPath::Tuned)
        return std::make_unique<DescriptorSocket>(int(descriptor));
#endif
    return std::make_unique<PortableSocket>(descriptor);
}

} // namespace muster
