#include "IoPath.h"

#include <QThread>

#ifdef Q_OS_LINUX
#include "linux/EpollDispatcher.h"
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

} // namespace muster
